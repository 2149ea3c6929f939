/* For builds without a vendor's library. */
#include "peers/product_peers.h"

const product_peer product_peers[] = {{0}};
