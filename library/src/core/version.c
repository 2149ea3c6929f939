#include <rocspx/base.h>

int rocspx_version(void) {
  return ROCSPX_VERSION;
}
