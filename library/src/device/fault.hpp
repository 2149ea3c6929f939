// Leaving a fault for the next call that waits.
#pragma once

#include "device/fault.h"
#include "platform.hpp"

namespace rocspx {

// Any number of threads may call this. The first fault stays, since later ones may follow from it.
__device__ inline void keep_fault(fault_keeper keeper, const device_fault &fault) {
  if (fault.kind != NO_FAULT &&
      atomicCAS(&keeper.record->fault.kind, int32_t{NO_FAULT}, fault.kind) == NO_FAULT)
    *keeper.record = {fault, keeper.function};
}

} // namespace rocspx
