#pragma once

__device__ inline int tile() { return TILE; }
