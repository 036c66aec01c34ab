typedef float3 vector_t;

// The unit normal of the plane through `origin` that holds the direction `u` and the point `p`.
kernel void normals(global const vector_t* u, global const vector_t* p, vector_t origin,
                    global vector_t* normal) {
  size_t i = get_global_id(0);
  normal[i] = normalize(cross(u[i], p[i] - origin));
}
