"""What the pages say of a file whose columns or words can't be guessed."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from calibration.imports.columns import Column, mapping_of
from calibration.runs.models import Verdict
from calibration.site.guidance import upload_url


@pytest.fixture
def client(page, maintainer):
    return page(maintainer)


@pytest.fixture
def upload(client, project):
    def uploaded(text):
        given = {"import_file": SimpleUploadedFile("labels", text.encode()), "into": f"project:{project.pk}"}
        return client.post(upload_url(project), given | {"format": 0}, follow=True)

    return uploaded


def send(client, shown, **changed):
    offered = {field.name: field.value() for field in shown.context["form"] if field.value() is not None}
    return client.post(shown.request["PATH_INFO"], offered | changed, follow=True)


def test_labels_that_are_left_out_are_named_on_both_steps(client, upload):
    columns = upload("answer,Maria,judge\nHi,pass,pass\nBye,fail,pass\n")
    assert "a person, a judge or neither: “Maria”" in columns.text
    preview = send(client, columns).text
    assert "nothing to measure the judge against" in preview
    assert "<dt>Columns left out</dt><dd>Maria</dd>" in preview


def test_a_judges_own_words_can_be_given_a_meaning(client, upload, project):
    columns = upload("answer,human,judge\nHi,pass,Fine\nBye,fail,fine\nEh,fail,Oops\n")
    assert "“fine” (2)" in send(client, columns).text
    send(client, send(client, client.get(columns.request["PATH_INFO"]), word0="pass"), preset="")
    assert sorted(Verdict.objects.values_list("value", flat=True)) == ["", "pass", "pass"]
    assert "oops" not in project.imports.get().preview_json


def test_a_problem_is_listed_once_with_its_rows(client, upload):
    preview = send(client, upload("id,human\n" + "".join(f"{n},{'good' if n else 'bad'}\n" for n in range(9)))).text
    assert preview.count("“good” is not on the scale") == 1
    assert "3, 4, 5, 6, 7 and 3 more" in preview


def test_a_note_goes_to_the_rater_that_its_header_names():
    columns = {"Maria": Column("label"), "Tom's label": Column("label", "Tom"), "tom_comment": Column("note")}
    assert [rater.note for rater in mapping_of(columns, {}).raters] == ["", "tom_comment"]
