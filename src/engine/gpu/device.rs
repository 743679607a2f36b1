//! An open device. It needs no optional feature, so the shaders run on any adapter.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::time::Duration;

use bytemuck::Pod;
use itertools::Itertools;
use wgpu::BufferUsages as Usage;

use super::adapters::visible;
use super::choice::Card;
use super::{Adapter, fork};
use crate::support::locked;
use crate::{Error, Result};

/// Long enough to hide the round trip, and far under the watchdog of a display driver.
pub(crate) const SUBMISSION_SECONDS: f64 = 0.05;
/// A submission that takes this long has hung.
const TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct Gpu {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error or loss. wgpu reports both through callbacks.
    failure: Arc<OnceLock<String>>,
    pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
}

/// A compiled shader with its buffers bound.
pub(crate) struct Shader {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
}

/// Commands that are running, and the bytes that they leave to be read.
pub(crate) struct Submission {
    index: Option<wgpu::SubmissionIndex>,
    readback: wgpu::Buffer,
    bytes: u64,
    mapped: mpsc::Receiver<std::result::Result<(), wgpu::BufferAsyncError>>,
}

/// The open devices, by the text that chose each.
static SHARED: Mutex<BTreeMap<Option<String>, Arc<Gpu>>> = Mutex::new(BTreeMap::new());

impl Gpu {
    /// The adapter that `device` names, or else the best. It is opened on first use, and again after a failure.
    pub fn shared(device: Option<&str>) -> Result<Arc<Self>> {
        Self::shared_from(device, || visible().choose(device))
    }

    /// Like [`shared`](Self::shared), if that is a real card. Only a `device` that matches nothing
    /// is an error of this call.
    pub fn shared_hardware(device: Option<&str>) -> Result<Option<Result<Arc<Self>>>> {
        let open = fork::check().ok().and_then(|()| Self::if_open(&locked(&SHARED), device));
        if let Some(gpu) = open {
            return Ok(gpu.adapter.hardware.then_some(Ok(gpu)));
        }
        match visible().choose(device) {
            Ok(card) => Ok(card.adapter.hardware.then(|| Self::shared_from(device, || Ok(card)))),
            Err(error) => device.map_or(Ok(None), |_| fork::check().and(Err(error))),
        }
    }

    fn if_open(
        all: &BTreeMap<Option<String>, Arc<Self>>,
        device: Option<&str>,
    ) -> Option<Arc<Self>> {
        all.get(&device.map(String::from)).filter(|gpu| gpu.check().is_ok()).cloned()
    }

    fn shared_from(
        device: Option<&str>,
        card: impl FnOnce() -> Result<Card<wgpu::Adapter>>,
    ) -> Result<Arc<Self>> {
        fork::check()?;
        let mut all = locked(&SHARED);
        let gpu =
            Self::if_open(&all, device).map_or_else(|| Self::open(card()?).map(Arc::new), Ok)?;
        all.insert(device.map(String::from), gpu.clone());
        Ok(gpu)
    }

    pub(super) fn open(Card { adapter, handle, .. }: Card<wgpu::Adapter>) -> Result<Self> {
        fork::record_opening();
        let descriptor = wgpu::DeviceDescriptor {
            required_features: handle.features() & wgpu::Features::SHADER_INT64,
            required_limits: handle.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(handle.request_device(&descriptor))
            .map_err(|error| Error::Gpu(format!("cannot open {adapter}: {error}")))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("the device was lost. {message}"));
        });
        Ok(Self { adapter, device, queue, failure, pipelines: Mutex::default() })
    }

    /// Marks the device as failed, and returns an error that gives the first cause.
    pub fn fail(&self, cause: impl ToString) -> Error {
        let cause = self.failure.get_or_init(|| cause.to_string()).split_whitespace().join(" ");
        Error::Gpu(format!("{} failed: {cause}", self.adapter))
    }

    fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }

    /// The pipeline of a WGSL module with one entry point, compiled once. Its workgroup memory is not
    /// cleared.
    pub fn pipeline(&self, source: String) -> Result<wgpu::ComputePipeline> {
        let mut pipelines = locked(&self.pipelines);
        let pipeline = pipelines.entry(source).or_insert_with_key(|source| {
            let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        });
        self.check()?;
        Ok(pipeline.clone())
    }

    /// Makes another shader run wherever `source` is asked for.
    #[cfg(test)]
    pub fn substitute(&self, source: String, other: String) {
        let pipeline = self.pipeline(other).unwrap();
        self.pipelines.lock().unwrap().insert(source, pipeline);
    }

    pub fn most_buffer_bytes(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
    }

    /// A buffer of zeros, for shaders.
    pub fn storage(&self, bytes: u64) -> wgpu::Buffer {
        self.buffer(bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    pub fn storage_of<T: Pod>(&self, values: &[T]) -> wgpu::Buffer {
        let buffer = self.storage(size_of_val(values) as u64);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    pub fn readback(&self, bytes: u64) -> wgpu::Buffer {
        self.buffer(bytes, Usage::MAP_READ | Usage::COPY_DST)
    }

    /// Binds the buffers to a pipeline in their order, from binding 0.
    pub fn bind(&self, pipeline: wgpu::ComputePipeline, buffers: &[&wgpu::Buffer]) -> Shader {
        let resources = buffers.iter().map(|buffer| buffer.as_entire_binding());
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries = &resources.zip(0..).map(entry).collect_vec();
        let layout = &pipeline.get_bind_group_layout(0);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries };
        Shader { bindings: self.device.create_bind_group(&descriptor), pipeline }
    }

    pub fn commands(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Records a pass that dispatches each shader `times` times, on a grid of `x` by `y` workgroups.
    pub fn dispatch(
        commands: &mut wgpu::CommandEncoder,
        shaders: &[Shader],
        [x, y]: [u32; 2],
        times: u32,
    ) {
        let mut pass = commands.begin_compute_pass(&Default::default());
        for Shader { pipeline, bindings } in shaders {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            (0..times).for_each(|_| pass.dispatch_workgroups(x, y, 1));
        }
    }

    /// Runs the commands, and then reads some bytes of `source` by way of `readback`.
    pub fn read<T: Pod>(
        &self,
        mut commands: wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        readback: &wgpu::Buffer,
        bytes: Range<u64>,
    ) -> Result<Vec<T>> {
        commands.copy_buffer_to_buffer(source, bytes.start, readback, 0, bytes.end - bytes.start);
        let submission = self.submit(commands, readback, bytes.end - bytes.start)?;
        self.wait(&submission)?;
        self.take(submission, bytemuck::pod_collect_to_vec::<u32, T>)
    }

    fn buffer(&self, size: u64, usage: Usage) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// wgpu panics where it finds that the driver has lost the device.
    fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| self.fail("the device was lost"))
    }

    /// Starts commands that fill the first `bytes` of `readback`.
    pub fn submit(
        &self,
        commands: wgpu::CommandEncoder,
        readback: &wgpu::Buffer,
        bytes: u64,
    ) -> Result<Submission> {
        let (sender, mapped) = mpsc::channel();
        self.unless_lost(|| {
            let index = self.queue.submit([commands.finish()]);
            readback.map_async(wgpu::MapMode::Read, ..bytes, move |done| drop(sender.send(done)));
            Submission { index, readback: readback.clone(), bytes, mapped }
        })
    }

    pub fn wait(&self, submission: &Submission) -> Result<()> {
        let submission_index = submission.index.clone();
        let until_done = wgpu::PollType::Wait { submission_index, timeout: Some(TIMEOUT) };
        self.unless_lost(|| self.device.poll(until_done))?.map_err(|error| self.fail(error))?;
        self.check()?;
        submission.mapped.recv_timeout(TIMEOUT).map_err(|e| self.fail(e))?.map_err(|e| self.fail(e))
    }

    /// Reads the words of a submission that has been waited for.
    pub fn take<T>(&self, submission: Submission, read: impl FnOnce(&[u32]) -> T) -> Result<T> {
        let Submission { readback, bytes, .. } = submission;
        let view = readback.get_mapped_range(..bytes).map_err(|error| self.fail(error))?;
        let value = read(bytemuck::cast_slice(&view));
        drop(view);
        readback.unmap();
        Ok(value)
    }
}
