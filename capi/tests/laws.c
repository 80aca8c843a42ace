// Laws of the C ABI, as a C program meets them. tests/programs.rs builds this, and runs it under valgrind.
#include <deepswell.h>
#include <math.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(law) ((law) ? (void)0 : (fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #law, ds_last_error()), exit(1)))
#define OK(call) EXPECT((call) == DS_OK)
#define NEAR(a, b, tolerance) EXPECT(fabs((a) - (b)) <= (tolerance))
#define SIZED(type, name, ...) type name = {.size = sizeof(type), __VA_ARGS__}

static const double PI = 3.14159265358979324, G = 9.81, TICK_S = 1.0 / 60;

// One regular wave from the north with no chop, whose height is cos(kx + wt) times half of `height_m`.
static DsSea *regular(double height_m) {
    SIZED(DsSeaSettings, settings, );
    SIZED(DsWaves, waves, .spectrum = DS_SPECTRUM_REGULAR, .hs_m = height_m, .tp_s = 8);
    DsSea *sea;
    OK(ds_sea_settings_default(&settings));
    settings.chop = 0;
    OK(ds_sea_new(&settings, &waves, 1, &sea));
    return sea;
}

// The closed form of that wave, for a height of 2 m.
static double airy_m(double x_m, double time_s) { return cos(pow(2 * PI / 8, 2) / G * x_m + 2 * PI / 8 * time_s); }

static DsWater *water_at(const DsSea *sea, double time_s) {
    DsWater *water;
    OK(ds_water_new(sea, &water));
    OK(ds_water_set_time(water, time_s));
    return water;
}

static double height_m(const DsSea *sea, double x_m, double time_s) {
    DsWater *water = water_at(sea, time_s);
    double found_m;
    OK(ds_water_heights(water, &(DsVec2){x_m, 0}, 1, &found_m));
    ds_water_free(water);
    return found_m;
}

// One thread's queries, checked against Airy's wave at t = 3 s.
static void *query_water(void *water) {
    enum { COUNT = 150 };
    DsVec2 positions_m[COUNT];
    DsWaterSample samples[COUNT];
    double heights_m[COUNT];
    for (int i = 0; i < COUNT; i++) positions_m[i] = (DsVec2){1.7 * i, -i};
    OK(ds_water_heights(water, positions_m, COUNT, heights_m));
    OK(ds_water_samples(water, positions_m, COUNT, samples));
    for (int i = 0; i < COUNT; i++) {
        NEAR(heights_m[i], airy_m(positions_m[i].x, 3), 0.01);
        NEAR(samples[i].velocity_m_s.y, 2 * PI / 8 * airy_m(positions_m[i].x, 3 + 2), 0.01);
    }
    DsFlow flow;
    OK(ds_water_flows(water, &(DsVec3){0, -200, 0}, 1, &flow));
    NEAR(flow.pressure_pa, 1025 * G * 200, 500);
    DsRayHit hits[2];
    OK(ds_water_rays(water, (DsRay[]){{{5, 9, 0}, {0, -2, 0}, INFINITY}, {{5, 9, 0}, {0, -1, 0}, 3}}, 2, hits));
    NEAR(hits[0].distance_m, 9 - airy_m(5, 3), 0.01);
    EXPECT(hits[1].distance_m == -1 && !*ds_last_error() && ds_water_heights(water, NULL, 1, heights_m) == DS_ERROR_NULL);
    return NULL;
}

static void many_threads_find_airy_s_wave_and_each_has_its_own_message(void) {
    DsSea *sea = regular(2);
    DsWater *water = water_at(sea, 3);
    ds_sea_free(sea);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) EXPECT(!pthread_create(&threads[i], NULL, query_water, water));
    for (int i = 0; i < 4; i++) EXPECT(!pthread_join(threads[i], NULL));
    ds_water_free(water);
}

static void weather_and_shelter_change_the_waves(void) {
    DsSea *sea = regular(2), *higher = regular(4);
    SIZED(DsSeaInfo, info, );
    OK(ds_sea_add_change(sea, 10, 5, higher));
    OK(ds_sea_info(sea, 16, &info));
    NEAR(info.hs_m, 4 * sqrt(2), 0.01);
    NEAR(height_m(sea, 0, 8), 1, 0.01);
    OK(ds_sea_forget_before(sea, 16));
    NEAR(height_m(sea, 0, 16), 2, 0.01);

    float weights[3 * 3 * 4], found[4], ground_m[3 * 3];
    for (int i = 0; i < 36; i++) weights[i] = 0.2f, ground_m[i / 4] = 5;
    DsChart chart = {{0, 0}, {100, 100}, 3, 3};
    OK(ds_sea_set_shelter(sea, &chart, weights, 36));
    OK(ds_sea_shelter(sea, 0, &(DsVec2){0, 0}, 1, found));
    NEAR(found[0], 0.2, 0.002);
    NEAR(height_m(sea, 0, 16), 0.4, 0.01);
    EXPECT(ds_sea_set_shelter(sea, &chart, weights, 32) == DS_ERROR_INVALID);
    EXPECT(ds_sea_add_change(sea, NAN, 5, sea) == DS_ERROR_RANGE);
    NEAR(height_m(sea, 0, 16), 0.4, 0.01);

    DsTerrain *terrain;
    OK(ds_terrain_new(&chart, ground_m, 9, &terrain));
    OK(ds_sea_shelter_by(higher, terrain));
    NEAR(height_m(higher, 0, 0), 0, 0.001);
    ds_terrain_free(terrain), ds_sea_free(sea), ds_sea_free(higher);
}

static void a_tide_lifts_the_water_and_a_flow_map_carries_it(void) {
    DsSea *sea = regular(0);
    DsChart chart = {{0, 0}, {100, 100}, 3, 3};
    OK(ds_sea_add_tide(sea, 1.5, 600, 100));
    OK(ds_sea_set_flow_map(sea, &chart, (DsVec2[9]){[4] = {2, 0}}, 9, 0));
    OK(ds_sea_bake_ahead(sea, 0, 100));
    EXPECT(ds_sea_add_tide(sea, NAN, 600, 0) == DS_ERROR_RANGE);
    DsWater *water = water_at(sea, 100);
    double level_m;
    DsWaterSample sample;
    DsSurfSample surf;
    OK(ds_water_level(water, &level_m));
    OK(ds_water_samples(water, &(DsVec2){0, 0}, 1, &sample));
    OK(ds_water_surf(water, &(DsVec2){0, 0}, 1, &surf));
    NEAR(level_m, 1.5, 1e-9), NEAR(sample.height_m, 1.5, 1e-6), NEAR(sample.velocity_m_s.x, 2, 0.01);
    EXPECT(surf.height_m == 0);
    ds_water_free(water), ds_sea_free(sea);
}

static void a_wake_s_crests_are_kelvin_s_wavelength_apart_and_a_ring_begins_as_a_hollow(void) {
    DsSea *flat = regular(0);
    DsWater *water = water_at(flat, 0), *copy = water_at(flat, 40);
    for (int second = 0; second <= 40; second++) {
        SIZED(DsWakeSource, source, .position_m = {5 * (second - 40), 0}, .velocity_m_s = {5, 0}, .length_m = 16,
              .beam_m = 6.8, .volume_m3 = 40);
        OK(ds_water_set_time(water, second));
        OK(ds_water_record_wake(water, 7, &source));
    }
    OK(ds_water_add_ring(water, (DsVec2){500, 0}, 39.7, 2000, 0.8));
    EXPECT(ds_water_add_ring(water, (DsVec2){0, 0}, 0, -1, 1) == DS_ERROR_RANGE);
    OK(ds_water_copy_wakes(copy, water));
    double length_m = 2 * PI * 5 * 5 / G, heights_m[4];
    OK(ds_water_heights(copy, (DsVec2[]){{-4.125 * length_m, 0}, {-4.625 * length_m, 0}, {-5.125 * length_m, 0}, {500, 0}},
                        4, heights_m));
    EXPECT(heights_m[0] * heights_m[1] < -0.005 && heights_m[0] * heights_m[2] > 0.005 && heights_m[3] < -0.05);
    ds_water_free(water), ds_water_free(copy), ds_sea_free(flat);
}

static void maps_hold_the_same_wave_where_their_cascade_says(void) {
    enum { TEXELS = 128, FLOATS = 4 * TEXELS * TEXELS };
    static float rgba[FLOATS];
    DsSea *sea = regular(2);
    DsMaps *maps;
    uint32_t count;
    SIZED(DsCascade, cascade, );
    OK(ds_maps_new(sea, TEXELS, &maps));
    OK(ds_maps_set_time(maps, 3));
    OK(ds_maps_count(maps, &count));
    OK(ds_maps_cascade(maps, 0, &cascade));
    OK(ds_maps_copy(maps, 0, DS_MAP_DISPLACEMENT, rgba, FLOATS));
    EXPECT(count == 1 && cascade.texels == TEXELS);
    for (int texel = 0; texel < TEXELS * TEXELS; texel += 37) {
        double u = (texel % TEXELS + 0.5) / TEXELS, v = (texel / TEXELS + 0.5) / TEXELS;
        double x_m = cascade.length_m * (u * cos(cascade.bearing_rad) - v * sin(cascade.bearing_rad));
        NEAR(rgba[4 * texel + 1], airy_m(x_m, 3), 0.001);
    }
    OK(ds_maps_copy(maps, 0, DS_MAP_NORMAL, rgba, FLOATS));
    EXPECT(rgba[1] > 0.99f && rgba[3] == 1);
    EXPECT(ds_maps_cascade(maps, 1, &cascade) == DS_ERROR_RANGE && ds_maps_copy(maps, 1, 0, rgba, FLOATS) == DS_ERROR_RANGE);
    EXPECT(ds_maps_copy(maps, 0, 3, rgba, FLOATS) == DS_ERROR_RANGE && ds_maps_copy(maps, 0, 0, rgba, 4) == DS_ERROR_RANGE);
    ds_maps_free(maps), ds_sea_free(sea);
}

static void probes_carry_their_weight(const DsWater *calm) {
    DsFloater *floaters[2];
    SIZED(DsProbe, probe, .size_m = {2, 1, 2}, .damping = 0.3);
    OK(ds_floater_from_box((DsVec3){2, 1, 2}, 1025, &floaters[0]));
    OK(ds_floater_new((DsMass){1025, {400, 700, 400}}, &probe, 1, &floaters[1]));
    for (int i = 0; i < 2; i++) {
        SIZED(DsFloaterInfo, info, );
        DsWrench wrench;
        OK(ds_floater_wrench(floaters[i], calm, &(DsBodyState){.position_m.y = 0.25, .world_from_body.w = 1}, TICK_S, 1, &wrench));
        OK(ds_floater_info(floaters[i], calm, &info));
        NEAR(wrench.force_n.y, 1025 * G, 0.01);
        NEAR(info.resting_height_m, 0.25, 1e-9);
        OK(ds_floater_reset(floaters[i]));
        ds_floater_free(floaters[i]);
    }
}

static void a_hull_carries_its_weight_floods_and_is_unchanged_by_bad_calls(const DsWater *calm, const char *path) {
    DsHull *loaded, *hull;
    size_t length;
    OK(ds_hull_load(path, &loaded));
    OK(ds_hull_to_bytes(loaded, NULL, 0, &length));
    uint8_t *bytes = malloc(length);
    OK(ds_hull_to_bytes(loaded, bytes, length, &length));
    EXPECT(ds_hull_from_bytes(bytes, length - 1, &hull) == DS_ERROR_INVALID && ds_hull_load("no.hull", &hull) == DS_ERROR_FILE);
    OK(ds_hull_from_bytes(bytes, length, &hull));
    free(bytes), ds_hull_free(loaded);

    DsShip *ship, *twin;
    DsBodyState state, bad;
    DsWrench wrench, same;
    OK(ds_ship_new(hull, &ship));
    OK(ds_ship_new(hull, &twin));
    OK(ds_hull_berth(hull, calm, (DsVec2){3, 4}, 1, &state));
    ds_hull_free(hull);
    OK(ds_ship_wrench(twin, calm, &state, TICK_S, 1, &same));
    NEAR(same.force_n.y / (20 * 8 * 2 * 1025 * G), 1, 0.005);

    wrench = same, bad = state, bad.world_from_body.w = NAN;
    EXPECT(ds_ship_wrench(ship, calm, &bad, TICK_S, 1, &wrench) == DS_ERROR_RANGE && strstr(ds_last_error(), "rotation"));
    state.velocity_m_s.y = 3;
    for (int i = 0; i < 4; i++) EXPECT(ds_ship_wrench(ship, calm, &state, (double[]){0, -1, 1e9, NAN}[i], 1, &wrench) == DS_ERROR_RANGE);
    EXPECT(ds_ship_wrench(ship, calm, &state, TICK_S, 0, &wrench) == DS_ERROR_RANGE);
    EXPECT(ds_ship_wrench(ship, calm, &state, TICK_S, 1, NULL) == DS_ERROR_NULL);
    EXPECT(ds_ship_wrench(NULL, calm, &state, TICK_S, 1, &wrench) == DS_ERROR_NULL);
    EXPECT(ds_ship_wrench(ship, NULL, &state, TICK_S, 1, &wrench) == DS_ERROR_NULL);
    EXPECT(ds_ship_wrench(ship, calm, NULL, TICK_S, 1, &wrench) == DS_ERROR_NULL);
    EXPECT(ds_ship_add_hole(ship, (DsVec3){0, -2, 0}, 1, NULL) == DS_ERROR_NULL && ds_ship_patch(ship, 1, 1) == DS_ERROR_RANGE);
    for (int i = 0; i < 3; i++) {
        DsControls controls = {.size = (uint32_t[]){0, offsetof(DsControls, pump), sizeof controls + 8}[i]};
        EXPECT(ds_ship_set_controls(ship, &controls) == DS_ERROR_SIZE && strstr(ds_last_error(), "sizeof"));
    }
    // A program that was built before the thruster's field still works, and whatever follows its struct is not read.
    OK(ds_ship_set_controls(ship, &(DsControls){.size = offsetof(DsControls, thruster), .thruster = NAN}));
    EXPECT(ds_ship_set_controls(ship, &(DsControls){.size = sizeof(DsControls), .helm = 2}) == DS_ERROR_RANGE);
    EXPECT(!memcmp(&wrench, &same, sizeof same));
    state.velocity_m_s.y = 0;
    OK(ds_ship_wrench(ship, calm, &state, TICK_S, 1, &wrench));
    EXPECT(!memcmp(&wrench, &same, sizeof same));

    // With the anchor up, ground far below changes nothing, and a height that is not a number is refused.
    EXPECT(ds_ship_wrench_over_ground(twin, calm, &state, TICK_S, 1, NAN, &wrench) == DS_ERROR_INVALID);
    OK(ds_ship_wrench_over_ground(twin, calm, &state, TICK_S, 1, -30, &wrench));
    OK(ds_ship_wrench(ship, calm, &state, TICK_S, 1, &same));
    EXPECT(!memcmp(&wrench, &same, sizeof same));

    uint64_t hole;
    SIZED(DsShipInfo, info, );
    SIZED(DsHandling, handling, );
    OK(ds_ship_handling(ship, &handling));
    handling.flood_rate *= 2;
    OK(ds_ship_set_handling(ship, &handling));
    OK(ds_ship_add_hole(ship, (DsVec3){0, -2, 0}, 0.5, &hole));
    OK(ds_ship_wrench(ship, calm, &state, TICK_S, 1, &wrench));
    OK(ds_ship_patch(ship, hole, 1));
    OK(ds_ship_info(ship, &info));
    NEAR(info.flood_m3 / (2 * 0.6 * 0.5 * sqrt(2 * G * 2) * TICK_S), 1, 0.03);
    EXPECT(info.holes == 0 && ds_ship_reset(ship) == DS_OK);
    ds_ship_free(ship), ds_ship_free(twin), ds_ship_free(NULL);
}

static void a_sailor_rides_a_deck_takes_its_helm_and_replays(const DsWater *calm) {
    DsDeck *deck;
    DsStation station;
    OK(ds_deck_new((DsVec3[]){{-9, 0, -9}, {-9, 0, 9}, {9, 0, 0}}, 3, &deck));
    OK(ds_deck_add_station(deck, (DsStation){DS_STATION_HELM, {0.5, 0, 0}, 0}));
    OK(ds_deck_add_ladder(deck, (DsVec3){-9, -3, 0}, (DsVec3){-9, 0, 0}, (DsVec3){-8, 0, 0}));
    EXPECT(ds_deck_station(deck, 0, &station) == DS_OK && ds_deck_station(deck, 1, &station) == DS_ERROR_RANGE);
    SIZED(DsBase, base, .id = 7, .deck = deck, .state = {{0, 2, 0}, {.w = 1}, {10, 0, 0}, {0, 0, 0}}, .settings = &(DsVec2){0.25, 0}, .setting_count = 1);
    SIZED(DsSurroundings, around, .bases = &base, .base_count = 1, .water = calm);
    SIZED(DsCharacterSettings, settings, );
    SIZED(DsCommand, command, );
    SIZED(DsCharacterInfo, info, );
    SIZED(DsCharacterInfo, again, );
    DsCharacter *sailor, *saved;
    OK(ds_character_settings_default(&settings));
    EXPECT(ds_character_new(&settings, &around, 8, (DsVec3){0}, &sailor) == DS_ERROR_INVALID);
    OK(ds_character_new(&settings, &around, 7, (DsVec3){0}, &sailor));
    OK(ds_character_new(&settings, &around, 0, (DsVec3){0, 0, 50}, &saved));
    around.characters = (const DsCharacter *[]){sailor, saved}, around.character_count = 2;
    for (int tick = 0; tick < 60; tick++) {
        base.state.position_m.x += 10 * TICK_S;
        OK(ds_character_step(sailor, &command, &around, TICK_S));
        OK(ds_character_step(saved, &command, &around, TICK_S));
    }
    OK(ds_character_info(sailor, &info));
    OK(ds_character_info(saved, &again));
    NEAR(info.pose.position_m.x, 10, 1e-9);
    EXPECT(info.base == 7 && info.motion == DS_MOTION_WALKING && !info.should_move && again.motion == DS_MOTION_SWIMMING);

    around.character_count = 1, command.keys = DS_KEY_INTERACT;
    OK(ds_character_copy(saved, sailor));
    base.state.position_m.y = NAN;
    EXPECT(ds_character_step(sailor, &command, &around, TICK_S) == DS_ERROR_RANGE);
    base.state.position_m.y = 2;
    EXPECT(ds_character_step(sailor, &command, &around, 0) == DS_ERROR_RANGE);
    EXPECT(ds_character_launch(sailor, (DsVec3){NAN, 0, 0}) == DS_ERROR_RANGE);
    for (int i = 0; i < 2; i++) {
        OK(ds_character_step(sailor, &command, &around, TICK_S));
        OK(ds_character_info(sailor, i ? &again : &info));
        OK(ds_character_copy(sailor, saved));
    }
    EXPECT(info.motion == DS_MOTION_WORKING && info.setting.x == 0.25 && !memcmp(&info.pose, &again.pose, sizeof info.pose));
    ds_character_free(sailor), ds_character_free(saved), ds_deck_free(deck);
}

// These take a second or two, and minutes under valgrind.
static void hulls_come_from_triangles_and_the_brig_has_a_helm(void) {
    // The twelve triangles of a box. Each digit is a corner, whose three bits choose its x, y and z.
    DsVec3 corners_m[36];
    for (int i = 0; i < 36; i++) {
        int bits = "013032467475045051237276026064157173"[i] - '0';
        corners_m[i] = (DsVec3){bits & 4 ? 7 : 1, bits & 2 ? 2 : 0, bits & 1 ? 1.5 : -1.5};
    }
    SIZED(DsHullSettings, settings, .panels = 100, .has_waterline = 1, .waterline_m = 0.5);
    SIZED(DsHullInfo, info, );
    DsHull *hull;
    EXPECT(ds_hull_from_triangles(corners_m, 35, &settings, &hull) == DS_ERROR_INVALID);
    OK(ds_hull_from_triangles(corners_m, 36, &settings, &hull));
    OK(ds_hull_info(hull, &info));
    NEAR(info.mass.mass_kg / (6 * 3 * 0.5 * 1025), 1, 0.01);
    NEAR(info.centre_in_model_m.x, 4, 0.01);
    ds_hull_free(hull);

    DsDeck *deck;
    DsFloater *wreck;
    uint32_t count, helms = 0;
    OK(ds_hull_brig(&hull));
    OK(ds_floater_from_hull(hull, &wreck));
    OK(ds_deck_from_hull(hull, &deck));
    OK(ds_deck_station_count(deck, &count));
    for (DsStation station; count--; helms += station.kind == DS_STATION_HELM) OK(ds_deck_station(deck, count, &station));
    EXPECT(helms == 1);
    ds_deck_free(deck), ds_floater_free(wreck), ds_hull_free(hull);
}

static void a_tug_s_fittings_take_orders_by_name(const DsWater *calm) {
    DsHull *hull;
    DsShip *tug;
    DsBodyState state;
    DsWrench wrench;
    EXPECT(ds_hull_built_in("junk", &hull) == DS_ERROR_INVALID && strstr(ds_last_error(), "speedboat"));
    OK(ds_hull_built_in("tug", &hull));
    OK(ds_ship_new(hull, &tug));
    OK(ds_hull_berth(hull, calm, (DsVec2){0, 0}, 0, &state));
    EXPECT(ds_ship_order(tug, "middle", DS_ORDER_THROTTLE, 1) != DS_OK && strstr(ds_last_error(), "starboard"));
    OK(ds_ship_order(tug, "port", DS_ORDER_THROTTLE, 0.5));
    for (int tick = 0; tick < 180; tick++) OK(ds_ship_wrench(tug, calm, &state, TICK_S, 1, &wrench));

    SIZED(DsFitting, fitting, );
    int running = 0;
    for (uint32_t index = 0; ds_ship_fitting(tug, index, &fitting) == DS_OK; index++) {
        if (fitting.kind != DS_FITTING_PROPELLER || fitting.amount == 0) continue;
        EXPECT(!strcmp(fitting.name, "port") && fitting.amount == 0.5);
        running++;
    }
    EXPECT(running == 1);

    SIZED(DsAutopilot, autopilot, .holds = DS_HOLD_HEADING, .heading_rad = NAN);
    EXPECT(ds_ship_set_autopilot(tug, &autopilot, NULL, 0) == DS_ERROR_RANGE);
    autopilot.heading_rad = 1;
    OK(ds_ship_set_autopilot(tug, &autopilot, NULL, 0));
    OK(ds_ship_wrench(tug, calm, &state, TICK_S, 1, &wrench));
    SIZED(DsControls, controls, );
    OK(ds_ship_controls(tug, &controls));
    EXPECT(controls.helm > 0.5);
    ds_ship_free(tug), ds_hull_free(hull);
}

// The first argument is the prepared barge. Any second argument leaves out the slow laws.
int main(int count, char **arguments) {
    EXPECT(count > 1 && ds_version() == DS_VERSION && ds_water_set_time(NULL, 0) == DS_ERROR_NULL);
    many_threads_find_airy_s_wave_and_each_has_its_own_message();
    weather_and_shelter_change_the_waves();
    a_tide_lifts_the_water_and_a_flow_map_carries_it();
    a_wake_s_crests_are_kelvin_s_wavelength_apart_and_a_ring_begins_as_a_hollow();
    maps_hold_the_same_wave_where_their_cascade_says();
    DsSea *flat = regular(0);
    DsWater *calm = water_at(flat, 0);
    probes_carry_their_weight(calm);
    a_hull_carries_its_weight_floods_and_is_unchanged_by_bad_calls(calm, arguments[1]);
    a_sailor_rides_a_deck_takes_its_helm_and_replays(calm);
    if (count == 2) a_tug_s_fittings_take_orders_by_name(calm);
    ds_water_free(calm), ds_sea_free(flat);
    if (count == 2) hulls_come_from_triangles_and_the_brig_has_a_helm();
    puts("every law holds");
    return 0;
}
