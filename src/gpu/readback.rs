//! Heights from the GPU's own textures, without ever waiting for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3};

use super::Ocean;
use super::ocean::{anchored, sampling_kernel};
use super::resources::{Dispatch, Slot, buffer, wgsl};
use crate::Result;
use crate::error::{check, check_position};

const WORKGROUP: usize = 64;
const ANSWER_BYTES: u64 = 16;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Query {
    anchor: IVec2,
    position_m: Vec2,
}

/// The answer to one request.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Heights {
    /// The ocean's time when the request was recorded. It is a frame or two old by now.
    pub time_s: f64,
    /// The world (x, z) that were asked about.
    pub positions_m: Vec<DVec2>,
    /// The surface's height at each.
    pub heights_m: Vec<f64>,
    /// The normal that is drawn at each.
    pub normals: Vec<DVec3>,
}

/// Reads heights back from an [`Ocean`], double-buffered, and never stalls a frame.
///
/// Physics should use [`Water`](crate::Water), which answers at once. This is for when the GPU's answer is the point.
///
/// ```
/// use deepswell::gpu::{HeightReadback, Ocean};
/// use deepswell::{Result, glam::DVec2, wgpu};
///
/// fn frame(readback: &mut HeightReadback, ocean: &Ocean, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
///     if let Some(answer) = readback.receive() {
///         println!("{} m at {} s", answer.heights_m[0], answer.time_s);
///     }
///     readback.request(encoder, ocean, &[DVec2::new(10.0, 20.0)])?;
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct HeightReadback {
    device: wgpu::Device,
    queue: wgpu::Queue,
    capacity: usize,
    flights: [Flight; 2],
    /// The flight to use next, which is also the older if both are under way.
    next: usize,
    queries: Vec<Query>,
}

/// One of the two sets of buffers.
#[derive(Debug)]
struct Flight {
    queries: wgpu::Buffer,
    answers: wgpu::Buffer,
    staging: wgpu::Buffer,
    dispatch: Dispatch,
    state: Arc<AtomicU8>,
    heights: Heights,
}

const FREE: u8 = 0;
const UNDER_WAY: u8 = 1;
const ARRIVED: u8 = 2;

/// Reports a flight's fate. If it is dropped unused, as when its encoder is never submitted, the flight is free again.
struct Ticket(Arc<AtomicU8>, u8);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.store(self.1, Ordering::Release);
    }
}

impl HeightReadback {
    /// Makes room for `capacity` positions in each request.
    ///
    /// # Errors
    /// If the capacity is not from 1 to 1,048,576.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, capacity: usize) -> Result<Self> {
        use wgpu::BufferUsages as Usages;
        check("the readback's capacity", capacity as f64, 1.0..=1_048_576.0)?;
        let kernel = sampling_kernel(device, "ocean readback", wgsl!("ocean/readback"), &[Slot::Input, Slot::Output]);
        let slots = capacity.next_multiple_of(WORKGROUP) as u64;
        let flights = std::array::from_fn(|_| {
            let queries = buffer(
                device,
                "readback queries",
                slots * size_of::<Query>() as u64,
                Usages::STORAGE | Usages::COPY_DST,
            );
            let answers = buffer(device, "readback answers", slots * ANSWER_BYTES, Usages::STORAGE | Usages::COPY_SRC);
            let staging = buffer(device, "readback staging", slots * ANSWER_BYTES, Usages::MAP_READ | Usages::COPY_DST);
            let dispatch = kernel.dispatch(device, &[queries.as_entire_binding(), answers.as_entire_binding()], [1; 3]);
            Flight { queries, answers, staging, dispatch, state: Arc::new(FREE.into()), heights: Heights::default() }
        });
        Ok(Self { device: device.clone(), queue: queue.clone(), capacity, flights, next: 0, queries: Vec::new() })
    }

    /// Records a request about the ocean as last updated. Returns `false`, and records nothing, if two earlier
    /// answers have yet to be received.
    ///
    /// # Errors
    /// If there are no positions or more than the capacity, or one is NaN or more than a million kilometres out.
    pub fn request(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        ocean: &Ocean,
        positions_m: &[DVec2],
    ) -> Result<bool> {
        check("the number of positions to read back", positions_m.len() as f64, 1.0..=self.capacity as f64)?;
        check_position("a position to read back (m)", bytemuck::cast_slice(positions_m))?;
        let Some(index) = self.oldest(FREE) else { return Ok(false) };
        self.next = 1 - index;
        let flight = &mut self.flights[index];
        flight.heights.time_s = ocean.time_s();
        positions_m.clone_into(&mut flight.heights.positions_m);

        self.queries.clear();
        self.queries.extend(
            positions_m.iter().map(|&it| anchored(it)).map(|(anchor, position_m)| Query { anchor, position_m }),
        );
        self.queue.write_buffer(&flight.queries, 0, bytemuck::cast_slice(&self.queries));
        flight.dispatch.workgroups[0] = positions_m.len().div_ceil(WORKGROUP) as u32;
        flight.dispatch.record_sampling(encoder, "ocean readback", ocean.bind_group());

        let bytes = positions_m.len() as u64 * ANSWER_BYTES;
        encoder.copy_buffer_to_buffer(&flight.answers, 0, &flight.staging, 0, bytes);
        flight.state.store(UNDER_WAY, Ordering::Release);
        let ticket = Ticket(Arc::clone(&flight.state), FREE);
        encoder.map_buffer_on_submit(&flight.staging, wgpu::MapMode::Read, ..bytes, move |mapped| {
            let mut ticket = ticket;
            ticket.1 = if mapped.is_ok() { ARRIVED } else { FREE };
        });
        Ok(true)
    }

    /// The oldest answer that has arrived and not yet been received. It never waits.
    pub fn receive(&mut self) -> Option<&Heights> {
        self.device.poll(wgpu::PollType::Poll).ok()?;
        let flight = &mut self.flights[self.oldest(ARRIVED)?];
        let Heights { positions_m, heights_m, normals, .. } = &mut flight.heights;
        let read = flight.staging.get_mapped_range(..positions_m.len() as u64 * ANSWER_BYTES).map(|bytes| {
            let answers: &[[f32; 4]] = bytemuck::cast_slice(&bytes);
            heights_m.clear();
            heights_m.extend(answers.iter().map(|answer| f64::from(answer[3])));
            normals.clear();
            normals.extend(answers.iter().map(|answer| Vec3::from_slice(answer).as_dvec3()));
        });
        flight.staging.unmap();
        flight.state.store(FREE, Ordering::Release);
        read.ok().map(|()| &flight.heights)
    }

    fn oldest(&self, state: u8) -> Option<usize> {
        [self.next, 1 - self.next].into_iter().find(|&index| self.flights[index].state.load(Ordering::Acquire) == state)
    }
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(Query, "Query", wgsl!("ocean/readback"); anchor, position_m);
}
