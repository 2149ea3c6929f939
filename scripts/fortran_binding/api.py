"""The public API as plain records, from which the Fortran is written."""

import re
from dataclasses import dataclass

import public_api
from public_api import Declaration, members


@dataclass(frozen=True)
class Variable:
    """A field or a parameter."""

    name: str
    c_type: str


@dataclass(frozen=True)
class Function:
    name: str
    result: str
    parameters: list[Variable]
    body: Declaration | None = None  # of a static inline function


@dataclass(frozen=True)
class Api:
    constants: dict[str, int]
    enumerations: list[str]
    handles: list[str]
    structs: dict[str, list[Variable]]
    sizes: dict[str, int]
    callbacks: list[Function]
    functions: list[Function]


def variables(declaration: Declaration, kind: str) -> list[Variable]:
    return [
        Variable(member["name"], member["type"]["qualType"].replace("struct ", ""))
        for member in members(declaration, kind)
    ]


def read_function(node: Declaration) -> Function:
    result = node["type"]["qualType"].partition("(")[0].strip()
    body = next(iter(members(node, "CompoundStmt")), None)
    return Function(node["name"], result, variables(node, "ParmVarDecl"), body)


def read_callbacks(structs: list[Declaration]) -> list[Function]:
    """Each field that points to a function, named for its struct and itself.

    The syntax tree drops the names of their parameters, so they are declared again as functions.
    """
    prototypes = [
        public_api.source_text(field).replace(
            f"(*{field['name']})", f"{struct['name']}_{field['name']}"
        )
        for struct in structs
        for field in members(struct, "FieldDecl")
        if "(*)" in field["type"]["qualType"]
    ]
    nodes = public_api.declarations("".join(f"{prototype};" for prototype in prototypes))
    return [read_function(node) for node in nodes[-len(prototypes) :]]


def evaluate(expressions: dict[str, str]) -> dict[str, int]:
    statements = (public_api.print_statement("%ld", text) for text in expressions.values())
    return dict(zip(expressions, map(int, public_api.run_statements(statements)), strict=True))


def read_api() -> Api:
    tree = {"inner": public_api.declarations()}
    enumerations, records = members(tree, "EnumDecl"), members(tree, "RecordDecl")
    structs = [record for record in records if record.get("completeDefinition")]
    fields = {struct["name"]: variables(struct, "FieldDecl") for struct in structs}
    constants = sorted(n for n, text in public_api.macros().items() if re.search(r"\d", text))
    constants += [c["name"] for enum in enumerations for c in members(enum, "EnumConstantDecl")]
    return Api(
        constants=evaluate({name: name for name in constants}),
        enumerations=[enumeration["name"] for enumeration in enumerations],
        handles=[record["name"] for record in records if record["name"] not in fields],
        structs=fields,
        sizes=evaluate({name: f"sizeof({name})" for name in fields}),
        callbacks=read_callbacks(structs),
        functions=[read_function(node) for node in members(tree, "FunctionDecl")],
    )
