"""Why a GPU or `compile=true` cannot be used here, and what mends it."""
