#include <cstdio>

#include "physics.h"

int main() {
    const float speed = speed_after(2);
    std::printf("%.2f m/s\n", speed);
    return speed > 0 ? 0 : 1;
}
