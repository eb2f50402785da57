"""The checker's entry point: loads a root file, and runs every pass in order to make the model."""

from __future__ import annotations

from .. import model
from ..lang.diagnostics import Diagnostics
from ..lang.loader import load
from .c_names import check_names
from .conditions import check_phase_conditions, choose_dating_phase
from .data import check_data
from .frame_rate import warn_of_frame_dependence
from .handles import check_handles
from .hook_conflicts import warn_of_hook_conflicts
from .ordering import order_steps
from .phase_sharing import check_phase_sharing
from .phases import check_phases
from .queries import check_queries
from .scope import Scope
from .systems import check_systems
from .warnings import warn


def analyze(path: str, diagnostics: Diagnostics, overlay: dict[str, str] | None = None) -> model.Schema | None:
    """None after an error. `overlay` maps paths to texts that stand in for the files."""
    return analyze_with_scope(path, diagnostics, overlay)[0]


def analyze_with_scope(
    path: str, diagnostics: Diagnostics, overlay: dict[str, str] | None = None
) -> tuple[model.Schema | None, Scope]:
    """The scope holds all that could be resolved, even after errors."""
    program = load(path, diagnostics, overlay)
    scope = Scope(program, diagnostics)
    phases = check_phases(scope)
    check_data(scope)
    check_phase_conditions(scope)
    check_queries(scope)
    check_systems(scope)
    hooks, precedence = order_steps(scope)
    if diagnostics.has_errors:
        return None, scope
    schema = model.Schema(
        name=program.name,
        json_suffix=program.json_suffix,
        files=program.files,
        layer_spans=program.layer_spans,
        phases=phases,
        enumerations=scope.all(model.Enumeration),
        structs=scope.all(model.Struct),
        documents=scope.all(model.Document),
        events=scope.all(model.Event),
        components=scope.all(model.Component),
        resources=scope.all(model.Resource),
        queries=scope.all(model.Query),
        indexes=scope.all(model.Index),
        systems=[system for system in scope.all(model.System) if not system.trigger],
        hooks=hooks,
    )
    choose_dating_phase(scope, schema)
    check_phase_sharing(scope, schema)
    check_handles(scope, schema)
    warn(scope, schema)
    warn_of_frame_dependence(scope, schema)
    warn_of_hook_conflicts(scope, schema, precedence)
    check_names(schema, diagnostics)
    return None if diagnostics.has_errors else schema, scope
