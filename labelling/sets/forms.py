from typing import Any

from registry.rubrics.forms import rubric_field
from registry.teams.models import Project
from registry.web.forms import NameForm


class SetForm(NameForm):
    def __init__(self, data: Any, project: Project, rubric: str = "") -> None:
        super().__init__(data, initial={"rubric": rubric})
        self.fields["rubric"] = rubric_field(project)
