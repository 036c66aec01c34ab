/* Fault: the host expects a release to bring results back into CL_MEM_USE_HOST_PTR memory.
 * Rule (clSetMemObjectDestructorCallback): once the object has gone, those contents are undefined. */
#include "case.h"

int main(int argc, char **argv) {
    begin(argc, argv);
    static cl_int backing[4], copy[4];
    const cl_int seven = 7;
    cl_command_queue q = new_queue(0);
    cl_mem m = new_buffer(CL_MEM_USE_HOST_PTR, sizeof backing, backing);
    CK(clEnqueueFillBuffer(q, m, &seven, sizeof seven, 0, sizeof backing, 0, NULL, NULL));
    if (!bug) CK(clEnqueueReadBuffer(q, m, CL_TRUE, 0, sizeof copy, copy, 0, NULL, NULL));
    CK(clFinish(q));
    RELEASE(m);
    EXPECT((bug ? backing : copy)[3] == 7);

    RELEASE(q);
    return end();
}
