#pragma once

// The speed of a particle after it has fallen for `seconds`, or 0 if the GPU fails.
float speed_after(float seconds);
