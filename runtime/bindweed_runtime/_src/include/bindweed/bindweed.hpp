// What every shim includes. The casters of rarer types are included only where they are used.
#pragma once

#include "casters/functions.hpp"
#include "casters/raw_items.hpp"
#include "handles.hpp"
