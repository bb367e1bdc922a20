/* Passes a number round the ranks, and prints what MPI knows of the job. With "abort", rank 1 aborts. With "linger",
 * rank 0 waits for a file named "go" while the others are already in MPI_Finalize. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "";
    int rank, size, neighbours, before = -1, sum;
    MPI_Comm host;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!strcmp(mode, "abort")) {
        if (rank == 1) MPI_Abort(MPI_COMM_WORLD, 7);
        pause();
    }
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Allreduce(&rank, &neighbours, 1, MPI_INT, MPI_SUM, host);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &before, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    printf("%d of %d after %d, sum %d, on its host %d\n", rank, size, before, sum, neighbours);
    fflush(stdout);
    while (!strcmp(mode, "linger") && rank == 0 && access("go", F_OK) != 0) usleep(20000);
    MPI_Comm_free(&host);
    return MPI_Finalize();
}
