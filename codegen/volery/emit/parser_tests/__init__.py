"""The CUnit program that tests a schema's parsers.

Its expected values come from the model, as C literals, so a fault in the type tables cannot hide itself.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ... import model
from ...model import names
from ..ctext import c_string, listed
from .literals import assertions
from .probes import Probe, Prober
from .samples import Detail, Sample, Sampler

_PIECE = re.compile(r".{1,90}$|.{1,90}, |.{1,90}")


class Example(NamedTuple):
    """A valid text, and the conditions that its value must meet."""

    name: str
    text: list[str]  # the lines of a C literal
    assertions: list[str]


class Subject(NamedTuple):
    name: str
    examples: list[Example]
    probes: list[str]  # the lines of an array
    reads_back: bool
    initialised: bool


class Plan(NamedTuple):
    subjects: list[Subject]
    files: list[tuple[str, str]]  # the path and text of each asset, as C literals
    initialised: list[str]


def _example(name: str, record: model.Record, sample: Sample, schema: model.Schema) -> Example:
    lines = [c_string(piece) for piece in _PIECE.findall(sample.text)]
    lines[-1] += ";"
    return Example(name, lines, list(assertions(schema, record, sample.value, "(*value)")))


def _entry(probe: Probe) -> list[str]:
    texts = map(c_string, (probe.before, probe.spot, probe.after))
    return listed("{", [f"VY_TEST_{probe.test}", probe.expected, str(probe.problems), *texts], "},", margin=4)


def plan(schema: model.Schema) -> Plan:
    sampler, prober = Sampler(schema), Prober(schema)
    subjects = []
    for record in filter(names.has_json, names.records(schema)):
        samples = {"least": sampler.sample(record, Detail.LEAST), "full": sampler.sample(record, Detail.FULL)}
        subjects.append(
            Subject(
                name=names.c_name(record),
                examples=[_example(name, record, sample, schema) for name, sample in samples.items() if sample],
                probes=[line for probe in prober.probes(record) for line in _entry(probe)],
                reads_back=bool(samples["full"]) and sampler.reads_back,
                initialised=isinstance(record, model.Component) and record.has_initializer,
            )
        )
    files = [(c_string(path), c_string(text)) for path, text in sorted(sampler.files.items())]
    return Plan(subjects, files, [names.c_name(each) for each in schema.components if each.has_initializer])
