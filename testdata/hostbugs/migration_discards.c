/* Fault: a buffer is migrated with CONTENT_UNDEFINED, though its contents are still needed.
 * Rule (Migrating Memory Objects): they are undefined after such a migration. */
#include "case.h"

int main(int argc, char **argv) {
    begin(argc, argv);
    cl_int values[4] = {1, 2, 3, 4};
    cl_command_queue q = new_queue(0);
    cl_mem m = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof values, values);
    CK(clEnqueueMigrateMemObjects(q, 1, &m, bug ? CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED : 0, 0, NULL, NULL));
    CK(clEnqueueReadBuffer(q, m, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    printf("%d\n", values[3]);
    EXPECT(values[3] == 4);

    RELEASE(m); RELEASE(q);
    return end();
}
