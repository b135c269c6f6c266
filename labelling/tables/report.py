"""What was wrong with a file's rows, gathered so that the user can fix it all at once."""

from collections import Counter
from dataclasses import dataclass, field

from labelling.tables.errors import quoted, shortened
from labelling.tables.limits import LONGEST_NAME
from labelling.tables.words import is_outcome
from registry.rubrics.scales import LONGEST_LABEL, fold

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
    unreadable_words: Counter[str] = field(default_factory=Counter)
    """Those of them that are short enough to be a word for a label, in lower case."""

    def add(self, row: int, column: str, message: str) -> None:
        self.problem_count += 1
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(Problem(row, column, message))

    def count_unknown(self, word: str) -> None:
        _count(self.unknown_words, word)

    def count_unreadable(self, judge: str, word: str) -> None:
        self.unreadable[judge] += 1
        if len(word) <= LONGEST_LABEL and not is_outcome(word):
            _count(self.unreadable_words, word)


def _count(words: Counter[str], word: str) -> None:
    word = shortened(fold(word), LONGEST_NAME)
    if word in words or len(words) < MOST_UNKNOWN_WORDS:
        words[word] += 1
