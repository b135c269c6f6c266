from django import forms, template

register = template.Library()


@register.filter
def plainly(form: forms.BaseForm | None) -> list[forms.BoundField]:
    """The fields of one of allauth's forms, which writes labels in title case and repeats them as placeholders."""
    fields = form.visible_fields() if form else []
    for field in fields:
        field.label = field.label.capitalize()
        field.field.widget.attrs.pop("placeholder", None)
    return fields
