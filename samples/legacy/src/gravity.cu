__device__ float gravity() { return 9.81f; }
