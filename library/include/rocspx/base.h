/* Version, statuses and element types. */
#ifndef ROCSPX_BASE_H
#define ROCSPX_BASE_H

#include <stddef.h>
#include <stdint.h>

#define ROCSPX_VERSION_MAJOR 0
#define ROCSPX_VERSION_MINOR 2
#define ROCSPX_VERSION_PATCH 0
#define ROCSPX_VERSION                                                                             \
  (ROCSPX_VERSION_MAJOR * 10000 + ROCSPX_VERSION_MINOR * 100 + ROCSPX_VERSION_PATCH)

#ifdef __cplusplus
#define ROCSPX_API extern "C" __attribute__((visibility("default")))
/* Lets C++ hold any value in an enumeration, as C can, such as one from a later release. */
#define ROCSPX_ENUM_BASE : unsigned int
#else
#define ROCSPX_API __attribute__((visibility("default")))
#define ROCSPX_ENUM_BASE
#endif

typedef enum rocspx_status ROCSPX_ENUM_BASE {
  ROCSPX_OK = 0,
  ROCSPX_INVALID_ARGUMENT = 1, /* a null pointer, or a wrong size, type or enumerator */
  ROCSPX_INVALID_MATRIX = 2,   /* offsets or indices that describe no matrix */
  ROCSPX_NOT_SUPPORTED = 3,    /* a sound request that this call cannot serve */
  ROCSPX_TOO_LARGE = 4,        /* past an index type or a stated limit */
  ROCSPX_OUT_OF_MEMORY = 5,    /* on the device or on the host */
  ROCSPX_NO_DEVICE = 6,        /* no GPU, or none that this build has code for */
  ROCSPX_DEVICE_ERROR = 7,     /* the GPU runtime reported a failure */
  ROCSPX_IO_ERROR = 8,         /* a file could not be opened, read or written; or MPI failed */
  ROCSPX_INVALID_FILE = 9,     /* a file's contents are wrong */
  ROCSPX_NOT_CONVERGED = 10,   /* a solve ended above its tolerance */
  ROCSPX_BREAKDOWN = 11,       /* a zero divisor, or a matrix that is not positive definite */
  ROCSPX_NOT_FINITE = 12,      /* NaN or Inf where a number is needed */
  ROCSPX_STOPPED = 13          /* the caller's function asked to stop */
} rocspx_status;

/* A complex number is its real part and then its imaginary part, aligned to the size of both. */
typedef enum rocspx_type ROCSPX_ENUM_BASE {
  ROCSPX_NO_TYPE = 0, /* selects the default, where there is one */
  ROCSPX_F32 = 1,     /* float */
  ROCSPX_F64 = 2,     /* double */
  ROCSPX_C32 = 3,     /* two floats */
  ROCSPX_C64 = 4,     /* two doubles */
  ROCSPX_I32 = 5,     /* int32_t */
  ROCSPX_I64 = 6,     /* int64_t */
  ROCSPX_U32 = 7,     /* uint32_t */
  ROCSPX_BOOL = 8     /* one byte, 0 or 1 */
} rocspx_type;

/* The ROCSPX_VERSION of the library that is loaded. */
ROCSPX_API int rocspx_version(void);

/* The enumerator's name, such as "ROCSPX_OK". Never null. */
ROCSPX_API const char *rocspx_status_name(rocspx_status status);

/* One line about this thread's latest failure, naming the function, the argument and its value.
 * It is empty before the first failure and valid until the next. */
ROCSPX_API const char *rocspx_last_error(void);

/* Replaces that line, for a function that the library calls back or a library built on this one.
 * Null empties it. */
ROCSPX_API void rocspx_set_last_error(const char *text);

/* The bytes in one element, or 0 for what is not a type. */
ROCSPX_API int64_t rocspx_type_size(rocspx_type type);

#endif
