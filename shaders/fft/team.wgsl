// What both shapes of the fused kernel share. A *team* of threads transforms one line by Stockham's algorithm,
// decimating in frequency.
//
// Each thread holds RADIX pairs. It does one step of that radix in registers, and then exchanges values with its team
// through workgroup memory. Before each step, and again at the end, slot s of the thread in lane l holds element
// l + s·TEAM_SIZE.
//
// The prelude gives SIZE, RADIX, TEAMS (to a workgroup) and EXCHANGE_ROUNDS (2 if workgroup memory holds only half of
// each line). The stage gives `load(index, place) -> vec4f`, where `place` is its own way to name a line.

const TEAM_SIZE = SIZE / RADIX;
const WORKGROUP_SIZE = TEAM_SIZE * TEAMS;
const SHARED_PER_LINE = SIZE / EXCHANGE_ROUNDS;

var<workgroup> shared_pairs: array<vec4f, SHARED_PER_LINE * TEAMS>;

// An invocation's team, and its lane within that team.
struct Thread {
    team: u32,
    lane: u32,
}

// Neighbouring invocations take neighbouring elements, which suits lines that lie along memory.
fn thread_along_memory(invocation: u32) -> Thread {
    return Thread(invocation / TEAM_SIZE, invocation % TEAM_SIZE);
}

// Neighbouring invocations take neighbouring lines, which suits lines that lie across memory.
fn thread_across_memory(invocation: u32) -> Thread {
    return Thread(invocation % TEAMS, invocation / TEAMS);
}

// Swizzles the low bits so that neighbouring invocations fall on different memory banks, in either order of threads.
fn shared_address(team: u32, index: u32) -> u32 {
    return team * SHARED_PER_LINE + ((index % SHARED_PER_LINE) ^ ((index / RADIX) & 7u) ^ (reverseBits(team) >> 29u));
}

fn write_shared(team: u32, first: u32, step: u32, quad: Quad) {
    shared_pairs[shared_address(team, first)] = quad[0];
    shared_pairs[shared_address(team, first + step)] = quad[1];
    shared_pairs[shared_address(team, first + 2u * step)] = quad[2];
    shared_pairs[shared_address(team, first + 3u * step)] = quad[3];
}

// Reads four of a thread's slots, from slot 4·`quad` on.
fn read_shared(thread: Thread, quad: u32) -> Quad {
    let first = thread.lane + quad * 4u * TEAM_SIZE;
    return Quad(
        shared_pairs[shared_address(thread.team, first)],
        shared_pairs[shared_address(thread.team, first + TEAM_SIZE)],
        shared_pairs[shared_address(thread.team, first + 2u * TEAM_SIZE)],
        shared_pairs[shared_address(thread.team, first + 3u * TEAM_SIZE)],
    );
}

fn load_quad(first: u32, place: vec3u) -> Quad {
    let at = first + vec4u(0u, 1u, 2u, 3u) * TEAM_SIZE;
    return Quad(load(at.x, place), load(at.y, place), load(at.z, place), load(at.w, place));
}
