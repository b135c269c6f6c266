"""What was wrong with a file's rows, gathered so that the user can fix it all at once."""

from collections import Counter
from dataclasses import dataclass, field

from labelling.tables.errors import quoted, shortened
from labelling.tables.limits import LONGEST_NAME

MOST_PROBLEMS = 200
MOST_UNKNOWN_WORDS = 50


@dataclass(frozen=True)
class Problem:
    row: int
    column: str
    """Empty where the fault is the whole row's."""
    message: str

    def __str__(self) -> str:
        column = f", column {quoted(self.column)}" if self.column else ""
        return f"Row {self.row}{column}: {self.message}"


@dataclass
class Report:
    problems: list[Problem] = field(default_factory=list)
    """The first `MOST_PROBLEMS` of them."""
    problem_count: int = 0
    repeats: int = 0
    """Rows left out because they repeat an earlier row in every mapped column."""
    unknown_words: Counter[str] = field(default_factory=Counter)
    """People's labels that are off the scale, in lower case."""
    unreadable: Counter[str] = field(default_factory=Counter)
    """The number of unreadable verdicts, by judge."""

    def add(self, row: int, column: str, message: str) -> None:
        self.problem_count += 1
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(Problem(row, column, message))

    def count_unknown(self, word: str) -> None:
        word = shortened(word, LONGEST_NAME)
        if word in self.unknown_words or len(self.unknown_words) < MOST_UNKNOWN_WORDS:
            self.unknown_words[word] += 1
