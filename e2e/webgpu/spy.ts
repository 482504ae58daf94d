/** What the program has asked of the real WebGPU API in this thread. */
export const counts = {
  dispatches: 0,
  readBacks: 0,
  bytesRead: 0,
  bytesWritten: 0,
  bytesAllocated: 0,
  pipelines: 0,
};
export const devices = new Set<GPUDevice>();

function watch(prototype, method, onCall) {
  const real = prototype[method];
  prototype[method] = function (...args) {
    onCall(this, ...args);
    return real.apply(this, args);
  };
}

watch(GPUComputePassEncoder.prototype, "dispatchWorkgroups", () => counts.dispatches++);
watch(GPUComputePassEncoder.prototype, "dispatchWorkgroupsIndirect", () => counts.dispatches++);
watch(GPUBuffer.prototype, "mapAsync", (buffer, _mode, _offset, size = buffer.size) => {
  counts.readBacks++;
  counts.bytesRead += size;
});
watch(
  GPUQueue.prototype,
  "writeBuffer",
  (_queue, _buffer, _offset, data) => (counts.bytesWritten += data.byteLength),
);
watch(GPUDevice.prototype, "createComputePipeline", () => counts.pipelines++);
watch(GPUDevice.prototype, "createComputePipelineAsync", () => counts.pipelines++);
watch(GPUDevice.prototype, "createBuffer", (device, { size }) => {
  devices.add(device);
  counts.bytesAllocated += size;
});

/** A job's result, with what it alone asked of WebGPU. */
export async function counted(job) {
  const before = { ...counts };
  const result = await job();
  return {
    ...result,
    ...Object.fromEntries(Object.entries(counts).map(([key, count]) => [key, count - before[key]])),
  };
}
