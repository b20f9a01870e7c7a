/* A rank that ends successfully without calling MPI_Finalize. */
#pragma once

/* Such a rank warns, and then runs `finalize`, so that its messages arrive and its peers finish. */
void early_exit_watch(void (*finalize)(void));
void early_exit_unwatch(void);
