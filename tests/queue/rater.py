"""A member who labels through the API."""

from tests.making import api_path, import_rows, make_rubric, make_set, rows_of


def unlabelled_set(owner, project, count, name="Answers", rubric=None, **columns):
    target = make_set(owner, rubric or make_rubric(owner, project, f"Rubric of {name}"), name)
    import_rows(owner, target, rows_of((count, None, None), **columns))
    return target


def number(task):
    return task and int(task["content"]["question"].split()[-1])


class Rater:
    def __init__(self, client, project):
        self.client, self.project = client, project

    def send(self, *path, method="post", status=200, **data):
        response = getattr(self.client, method)(api_path(self.project, *path), data, format="json")
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def get(self, *path, status=200, **query):
        response = self.client.get(api_path(self.project, *path), query)
        assert response.status_code == status, response.content
        return response.json()

    def next(self, **scope):
        return self.send("tasks", "next", **scope)["next"]

    def label(self, task, value="pass", **answer):
        answer = {"note": "It is wrong."} | answer if value == "fail" else answer
        return self.send("tasks", task["id"], "label", value=value, **answer)["next"]

    def label_all(self, answer=lambda row: "pass"):
        """The numbers of the rows, in the order labelled. `answer` gives a value, or a whole answer."""
        done, task = [], self.next()
        while task:
            done.append(number(task))
            given = answer(done[-1])
            task = self.label(task, **given) if isinstance(given, dict) else self.label(task, given)
        return done

    def plan(self, target, status=200, **plan):
        return self.send("sets", target.slug, "labelling", "plan", method="put", status=status, **plan)

    def rows(self, target, **query):
        return self.get("sets", target.slug, "rows", **query)["results"]

    def rule(self, target, row, status=201, **ruling):
        pk = target.entries.get(item__key=f"r{row}").pk
        return self.send("sets", target.slug, "adjudications", status=status, row=pk, **{"reason": "Why."} | ruling)
