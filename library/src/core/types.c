#include "core/types.h"

#include <stdio.h>

static const struct {
  const char *name;
  int64_t size;
} types[] = {
    [ROCSPX_NO_TYPE] = {"ROCSPX_NO_TYPE", 0}, [ROCSPX_F32] = {"ROCSPX_F32", 4},
    [ROCSPX_F64] = {"ROCSPX_F64", 8},         [ROCSPX_C32] = {"ROCSPX_C32", 8},
    [ROCSPX_C64] = {"ROCSPX_C64", 16},        [ROCSPX_I32] = {"ROCSPX_I32", 4},
    [ROCSPX_I64] = {"ROCSPX_I64", 8},         [ROCSPX_U32] = {"ROCSPX_U32", 4},
    [ROCSPX_BOOL] = {"ROCSPX_BOOL", 1},
};

static bool is_known(rocspx_type type) {
  return (size_t)type < sizeof types / sizeof *types;
}

int64_t rocspx_type_size(rocspx_type type) {
  return is_known(type) ? types[type].size : 0;
}

type_text type_name(rocspx_type type) {
  type_text name;
  if (is_known(type))
    snprintf(name.text, sizeof name.text, "%s", types[type].name);
  else
    snprintf(name.text, sizeof name.text, "%d (not a type)", (int)type);
  return name;
}
