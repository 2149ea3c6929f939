"""The Fortran for functions: their interfaces, and the wrappers that some of them need."""

from dataclasses import dataclass, field, replace

from public_api import Declaration

from .api import Api, Function, Variable
from .data import STRING, dummy_argument, value_type


@dataclass
class Binding:
    """What one C function adds to each part of a module."""

    interface: list[str] = field(default_factory=list)
    generic: list[str] = field(default_factory=list)
    wrappers: list[str] = field(default_factory=list)


def call(name: str, arguments: list[str]) -> str:
    return f"{name}({', '.join(arguments)})"


def procedure(api: Api, function: Function, expression: str = "", suffix: str = "") -> list[str]:
    """An interface body, or with an expression a wrapper, which takes Fortran's own strings."""
    kind = "subroutine" if function.result == "void" else "function"
    heading = call(function.name, [parameter.name for parameter in function.parameters])
    lines = [f"{kind} {heading}{suffix}"] + ([] if expression else ["import"])
    for parameter in function.parameters:
        is_string = expression and parameter.c_type == STRING
        string = f"character(*), intent(in) :: {parameter.name}"
        lines.append(string if is_string else dummy_argument(api, parameter))
    if expression and function.result == STRING:
        lines.append(f"character(:), allocatable :: {function.name}")
    elif kind == "function":
        lines.append(f"{value_type(api, function.result)} :: {function.name}")
    if expression:
        lines.append(("call " if kind == "subroutine" else f"{function.name} = ") + expression)
    return [*lines, f"end {kind}", ""]


def abstract(api: Api, callback: Function) -> list[str]:
    """Only C calls these, so the caller's procedure need not make its arguments targets."""
    body = [line.replace(", target", "") for line in procedure(api, callback, suffix=" bind(c)")]
    return ["abstract interface", *body, "end interface", ""]


def translate_cast(node: Declaration) -> str:
    """Fortran does not convert an argument, so a literal needs its kind."""
    if node["castKind"] == "NullToPointer":
        return "c_null_ptr"
    operand = translate(node["inner"][0])
    kinds = {"int64_t": "_c_int64_t", "double": ".0_c_double"}
    return operand + (kinds.get(node["type"]["qualType"], "") if operand.isdigit() else "")


def translate(node: Declaration) -> str:
    """The value of a static inline function, which fills one struct or calls another."""
    inner = node.get("inner", [])
    match node["kind"]:
        case "CompoundStmt" | "DeclStmt" | "VarDecl" | "ReturnStmt" | "ParenExpr" if (
            len(inner) == 1
        ):
            return translate(inner[0])
        case "CompoundStmt" if [part["kind"] for part in inner] == ["DeclStmt", "ReturnStmt"]:
            return translate(inner[0])
        case "ImplicitCastExpr" | "CStyleCastExpr":
            return translate_cast(node)
        case "InitListExpr":
            return call(node["type"]["qualType"], [translate(part) for part in inner])
        case "CallExpr":
            return call(translate(inner[0]), [translate(part) for part in inner[1:]])
        case "BinaryOperator" if node["opcode"] == "*":
            return f"{translate(inner[0])} * {translate(inner[1])}"
        case "DeclRefExpr":
            return str(node["referencedDecl"]["name"])
        case "IntegerLiteral":
            return str(node["value"])
    raise SystemExit(f"{__file__}: translate() has no Fortran for this {node['kind']}")


def takes_communicator(function: Function) -> bool:
    return any(parameter.c_type == "MPI_Comm" for parameter in function.parameters)


def bind_strings(api: Api, function: Function) -> Binding:
    raw = replace(function, name=f"c_{function.name}")
    arguments = [
        f"trim({parameter.name}) // c_null_char" if parameter.c_type == STRING else parameter.name
        for parameter in function.parameters
    ]
    result = call(raw.name, arguments)
    return Binding(
        interface=procedure(api, raw, suffix=f" bind(c, name='{function.name}')"),
        wrappers=procedure(
            api, function, f"rocspx_string({result})" if function.result == STRING else result
        ),
    )


def add_default_integers(api: Api, function: Function, binding: Binding) -> None:
    """Makes the name generic, so that a size need not be converted to 64 bits."""
    parameters, arguments = [], []
    for parameter in function.parameters:
        is_wide = parameter.c_type == "int64_t"
        parameters.append(Variable(parameter.name, "int32_t") if is_wide else parameter)
        arguments.append(f"int({parameter.name}, c_int64_t)" if is_wide else parameter.name)
    narrow = Function(f"{function.name}_int32", function.result, parameters)
    binding.wrappers += procedure(api, narrow, call(function.name, arguments))
    specifics = f"procedure :: {function.name}, {narrow.name}"
    binding.generic = [f"interface {function.name}", specifics, "end interface", ""]


def bind(api: Api, function: Function) -> Binding:
    c_types = [parameter.c_type for parameter in function.parameters]
    if function.body:
        binding = Binding(wrappers=procedure(api, function, translate(function.body)))
    elif STRING in [function.result, *c_types]:
        binding = bind_strings(api, function)
    else:
        label = f", name='{function.name}_fortran'" if takes_communicator(function) else ""
        binding = Binding(interface=procedure(api, function, suffix=f" bind(c{label})"))
    if "int64_t" in c_types:
        add_default_integers(api, function, binding)
    return binding


def bridge(function: Function) -> str:
    """The C function that converts Fortran's communicator, and passes the rest on."""
    parameters, arguments = [], []
    for parameter in function.parameters:
        is_communicator = parameter.c_type == "MPI_Comm"
        parameters.append(f"{'int' if is_communicator else parameter.c_type} {parameter.name}")
        arguments.append(f"MPI_Comm_f2c({parameter.name})" if is_communicator else parameter.name)
    heading = f"{function.result} {call(f'{function.name}_fortran', parameters)}"
    return f"{heading} {{ return {call(function.name, arguments)}; }}\n"
