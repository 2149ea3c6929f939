/* What a kernel found wrong with its input, in the form in which it reaches the host. */
#pragma once

#include <stdint.h>

/* Each has a message in core/fault.c, which quotes the numbers listed here. */
typedef enum fault_kind {
  NO_FAULT = 0,
  FAULT_COUNT_OUT_OF_RANGE,  /* the count, the most allowed */
  FAULT_INDEX_OUT_OF_RANGE,  /* the position, the index, the first and last allowed */
  FAULT_SOURCE_OUT_OF_RANGE, /* the same */
  FAULT_REPEATED_INDEX,      /* the index */
  FAULT_NO_ROOM,             /* the entries needed, the capacity */
  FAULT_BAD_BLOCK,           /* the problem */
  FAULT_OVERFLOW,            /* the row */
  FAULT_ZERO_DIAGONAL,       /* the row */
  FAULT_ZERO_PIVOT,          /* the row */
  FAULT_INDEFINITE_PIVOT,    /* the row */
  FAULT_FACTOR_NOT_FINITE    /* the row */
} fault_kind;

typedef struct device_fault {
  int32_t kind;
  int64_t numbers[4];
} device_fault;

/* A context's record, in device memory, of the first fault since its last wait. */
typedef struct kept_fault {
  device_fault fault;
  const char *function; /* a host address, which the device only copies */
} kept_fault;

/* What a kernel needs in order to leave a fault for the next wait. */
typedef struct fault_keeper {
  kept_fault *record;
  const char *function;
} fault_keeper;
