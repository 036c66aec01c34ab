// What ICD loaders export beyond the table, so that a host with a path for OpenGL or EGL links. No
// table can answer these. They are weak, so a test that takes that path can define its own.

#include "fakes/icd/internal/c_boundary.h"

// After clrig's headers, which choose the version of OpenCL.
#include <CL/cl_egl.h>

namespace {

cl_int Refuse(const char* function) {
  return clrig::internal::icd::ReportFailure(
      function, CL_INVALID_OPERATION,
      "clrig's tables do not cover sharing with OpenGL or EGL. Define this function in the test.");
}

}  // namespace

#define CLRIG_REFUSE(name, ...) \
  [[gnu::weak, gnu::visibility("default")]] cl_int name(__VA_ARGS__) { return Refuse(#name); }
#define CLRIG_REFUSE_TO_CREATE(Result, name, ...)                                \
  [[gnu::weak, gnu::visibility("default")]] Result name(cl_context, __VA_ARGS__, \
                                                        cl_int* errcode_ret) {   \
    return clrig::internal::ResultFor<Result>(Refuse(#name), errcode_ret);       \
  }
#define CLRIG_REFUSE_TO_ENQUEUE(name) \
  CLRIG_REFUSE(name, cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*)

extern "C" {

CLRIG_REFUSE_TO_CREATE(cl_mem, clCreateFromGLBuffer, cl_mem_flags, cl_GLuint)
CLRIG_REFUSE_TO_CREATE(cl_mem, clCreateFromGLRenderbuffer, cl_mem_flags, cl_GLuint)
CLRIG_REFUSE_TO_CREATE(cl_mem, clCreateFromGLTexture, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)
CLRIG_REFUSE_TO_CREATE(cl_mem, clCreateFromGLTexture2D, cl_mem_flags, cl_GLenum, cl_GLint,
                       cl_GLuint)
CLRIG_REFUSE_TO_CREATE(cl_mem, clCreateFromGLTexture3D, cl_mem_flags, cl_GLenum, cl_GLint,
                       cl_GLuint)
CLRIG_REFUSE_TO_CREATE(cl_mem, clCreateFromEGLImageKHR, CLeglDisplayKHR, CLeglImageKHR,
                       cl_mem_flags, const cl_egl_image_properties_khr*)
CLRIG_REFUSE_TO_CREATE(cl_event, clCreateEventFromGLsyncKHR, cl_GLsync)
CLRIG_REFUSE_TO_CREATE(cl_event, clCreateEventFromEGLSyncKHR, CLeglSyncKHR, CLeglDisplayKHR)
CLRIG_REFUSE_TO_ENQUEUE(clEnqueueAcquireGLObjects)
CLRIG_REFUSE_TO_ENQUEUE(clEnqueueReleaseGLObjects)
CLRIG_REFUSE_TO_ENQUEUE(clEnqueueAcquireEGLObjectsKHR)
CLRIG_REFUSE_TO_ENQUEUE(clEnqueueReleaseEGLObjectsKHR)
CLRIG_REFUSE(clGetGLObjectInfo, cl_mem, cl_gl_object_type*, cl_GLuint*)
CLRIG_REFUSE(clGetGLTextureInfo, cl_mem, cl_gl_texture_info, size_t, void*, size_t*)

}  // extern "C"
