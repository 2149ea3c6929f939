#pragma once

#include "qr/launch.h"

/* Checks all that the host can see of the operands that the call's steps use. */
rocspx_status check_qr_operands(const qr_args *args);
