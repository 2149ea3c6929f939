#include "core/versioned.h"

#include <string.h>

#include "core/error.h"

/* No public struct comes near this, so a larger struct_size was never set. And none is as small
 * as a pointer, whose sizeof is an easy slip. */
enum { LARGEST_STRUCT = 1024 };

static size_t struct_size(const void *versioned) {
  return *(const size_t *)versioned;
}

rocspx_status check_versioned(const void *theirs, const char *name) {
  REQUIRE_ARGUMENT(theirs != NULL, "%s is null", name);
  const size_t size = struct_size(theirs);
  REQUIRE_ARGUMENT(size > sizeof size && size <= LARGEST_STRUCT && size % sizeof size == 0,
                   "%s->struct_size is %zu; set it to the struct's sizeof", name, size);
  return ROCSPX_OK;
}

rocspx_status read_versioned(void *ours, size_t our_size, const void *theirs, const char *name) {
  memset(ours, 0, our_size);
  *(size_t *)ours = our_size;
  if (theirs == NULL)
    return ROCSPX_OK;
  TRY(check_versioned(theirs, name));
  for (size_t byte = our_size; byte < struct_size(theirs); byte++)
    REQUIRE(((const char *)theirs)[byte] == 0, ROCSPX_NOT_SUPPORTED,
            "%s sets a field, at byte %zu, that needs a newer librocspx", name, byte);
  write_versioned(ours, theirs, struct_size(theirs));
  return ROCSPX_OK;
}

void write_versioned(void *theirs, const void *ours, size_t our_size) {
  const size_t their_size = struct_size(theirs);
  memset(theirs, 0, their_size);
  memcpy(theirs, ours, our_size < their_size ? our_size : their_size);
  *(size_t *)theirs = their_size;
}
