__device__ int sum;

__global__ void add_squares() { atomicAdd(&sum, threadIdx.x * threadIdx.x); }

int main() {
    int result = 0;
    add_squares<<<1, 4>>>();
    cudaMemcpyFromSymbol(&result, sum, sizeof result);
    return result == 14 ? 0 : 1;
}
