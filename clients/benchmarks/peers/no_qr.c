/* For builds without a vendor's batched least squares. */
#include "peers/qr_peers.h"

const qr_peer qr_peers[] = {{NULL, NULL, NULL, NULL}};
