"""The Fortran for constants, derived types and dummy arguments."""

import re

from .api import Api, Variable

NUMBERS = {
    "int": "integer(c_int)",
    "int32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "MPI_Comm": "integer(c_int)",  # Fortran's handle, which rocspx_mpi_bridge.c converts
}
ADDRESS = "type(c_ptr)"
STRING = "const char *"

# What a C prototype does not say about a pointer, by the parameter's name.
MAY_BE_NULL = {
    "options", "preconditioner", "report", "reports", "weights", "row_scales", "col_scales",
    "host_width",
}  # fmt: skip
HOST_ARRAYS = {"factors", "terms", "weights", "reports", "corrections"}
HOST_NUMBERS = {"host_width", "corrections"}
DEVICE_ADDRESSES = {"device_width", "order", "list"}


def pointee(c_type: str) -> tuple[str, int]:
    """The type without const and stars, and the count of the stars."""
    return re.sub(r"\bconst\b|[* ]", "", c_type), c_type.count("*")


def value_type(api: Api, c_type: str) -> str:
    """The Fortran type that has the same bits."""
    base, stars = pointee(c_type)
    if "(*)" in c_type:
        return "type(c_funptr)"
    if (stars == 1 and base in api.handles) or (stars == 0 and base in api.structs):
        return f"type({base})"
    if stars > 0:
        return ADDRESS
    return NUMBERS["int" if base in api.enumerations else base]


def zero(fortran_type: str) -> str:
    if derived := re.fullmatch(r"type\((rocspx_\w+)\)", fortran_type):
        return f"{derived[1]}()"
    return {ADDRESS: "c_null_ptr", "type(c_funptr)": "c_null_funptr"}.get(fortran_type, "0")


def constant(name: str, value: int) -> str:
    if name == "ROCSPX_VERSION":  # Fortran cannot tell it from the function rocspx_version
        name = "ROCSPX_MODULE_VERSION"
    if abs(value) < 2**31:
        return f"integer(c_int), parameter, public :: {name} = {value}"
    return f"integer(c_int64_t), parameter, public :: {name} = {value}_c_int64_t"


def derived_type(name: str, components: list[str]) -> list[str]:
    return [f"type, bind(c), public :: {name}", *components, "end type", ""]


def handle(name: str) -> list[str]:
    """A type of its own lets the compiler tell a plan from a matrix. It is passed as a pointer."""
    return derived_type(name, [f"{ADDRESS} :: address = c_null_ptr"])


def struct(api: Api, name: str) -> list[str]:
    components = []
    for field in api.structs[name]:
        element, is_array, extent = field.c_type.removesuffix("]").partition("[")
        fortran_type = value_type(api, element)
        shape = f"({extent})" if is_array else ""
        default = api.sizes[name] if field.name == "struct_size" else zero(fortran_type)
        components.append(f"{fortran_type} :: {field.name}{shape} = {default}")
    return derived_type(name, components)


def dummy_argument(api: Api, parameter: Variable) -> str:
    """A struct is a target, or gfortran's optimiser assumes that the library neither keeps the
    addresses in it nor writes to them. An output is inout, as a call that fails leaves it alone."""
    name, c_type = parameter.name, parameter.c_type
    base, stars = pointee(c_type)
    if c_type == STRING:
        return f"character(kind=c_char), intent(in) :: {name}(*)"
    is_address = stars == 1 and (base == "void" or base in api.handles or name in DEVICE_ADDRESSES)
    if stars == 0 or is_address:
        target = ", target" if stars == 0 and base in api.structs else ""
        return f"{value_type(api, c_type)}, value{target} :: {name}"
    if stars == 1 and base not in api.structs and name not in HOST_NUMBERS:
        raise SystemExit(f"{__file__}: list '{c_type}{name}' in HOST_NUMBERS or DEVICE_ADDRESSES")

    is_input = re.search(r"const( \w+)? \*$", c_type) is not None
    # The one pointer to a handle that a call fills may share its name with an array.
    is_array = name in HOST_ARRAYS and (stars == 1 or is_input)
    attributes = [value_type(api, c_type[:-1]), "intent(in)" if is_input else "intent(inout)"]
    attributes += ["optional"] if name in MAY_BE_NULL else []
    attributes += ["target"] if base in api.structs else []
    return f"{', '.join(attributes)} :: {name}{'(*)' if is_array else ''}"
