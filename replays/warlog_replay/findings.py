"""What an audit says about a roll, as files and messages carry it."""

from msgspec import Struct, field

from warlog_replay.luck import Luck


class Source(Struct, frozen=True):
    rule: str
    name: str
    amount: int


class Consequence(Struct, frozen=True):
    text: str
    chance: str


class Witness(Struct, frozen=True):
    seat: int
    pledge: str
    value: str


class AuditedRoll(Struct, frozen=True):
    number: int
    record: int
    key_index: int | None
    key: str | None
    sides: int
    faces: list[int]
    seat: int
    who: str
    why: str
    pool: list[Source]
    need: int
    reading: str
    kept: list[int]
    dropped: list[int]
    """Both by what each die counts for, which for a special die is not its face."""
    result: int
    chance: str | None
    """Of exactly this result."""
    chance_at_least: str | None
    consequences: list[Consequence]
    stream_offset: int
    stream_bytes: list[int]
    recomputed: list[int]
    key_promised: bool
    key_from_secret: bool | None
    """None while the secret is not out."""
    witnesses: list[Witness] = field(default_factory=list)
    """Those that answered. Their values are in the stream's salt."""
    missing: list[int] = field(default_factory=list)
    """Those that were asked and did not answer. With any, it is witnessed for nobody."""
    away: list[int] = field(default_factory=list)
    """Those that have a key and were not asked, having pledged nothing since they last missed."""
    salt: str = ""
    would_have_been: list[int] | None = None
    """The faces of these dice with every answer, once the missing values are revealed."""


class RefereesAct(Struct, frozen=True):
    record: int
    by: str
    reason: str
    lines: list[str]
    """The record's story, if these rules can tell it."""


class RecordAudit(Struct, frozen=True):
    rolls: list[AuditedRoll]
    secret_rolls: list[AuditedRoll]
    luck: list[Luck]
    """From the start of the log to this record."""
