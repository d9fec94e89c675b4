__device__ int leaves;

__global__ void count_leaf() { atomicAdd(&leaves, 1); }
__global__ void split() { count_leaf<<<1, 4>>>(); }

int main() {
    int result = 0;
    split<<<1, 4>>>();
    cudaMemcpyFromSymbol(&result, leaves, sizeof result);
    return result == 16 ? 0 : 1;
}
