// A ship on the sea, in the smallest physics engine there is. Run it with a ship file or a prepared hull.
#include <deepswell.h>
#include <stdio.h>

#define TRY(call) if ((call) != DS_OK) return fprintf(stderr, "%s\n", ds_last_error()), 1

int main(int count, char **arguments) {
    DsSeaSettings settings = {.size = sizeof settings};
    DsWaves waves = {.size = sizeof waves, .hs_m = 2, .tp_s = 7};
    DsHullInfo info = {.size = sizeof info};
    DsSea *sea; DsWater *water; DsHull *hull; DsShip *ship; DsBodyState body; DsWrench wrench;
    TRY(ds_sea_settings_default(&settings));
    TRY(ds_sea_new(&settings, &waves, 1, &sea));
    TRY(ds_water_new(sea, &water));
    TRY(count > 1 ? ds_hull_load(arguments[1], &hull) : ds_hull_brig(&hull));
    TRY(ds_hull_info(hull, &info));
    TRY(ds_ship_new(hull, &ship));
    TRY(ds_hull_berth(hull, water, (DsVec2){0, 0}, 0, &body));

    const double seconds = 1.0 / 60;
    for (int tick = 0; tick < 120; tick++) {
        TRY(ds_water_set_time(water, tick * seconds));
        TRY(ds_ship_wrench(ship, water, &body, seconds, 1, &wrench));
        // Your engine goes here. This one only heaves.
        body.velocity_m_s.y += seconds * (wrench.force_n.y / info.mass.mass_kg - settings.gravity_m_s2);
        body.position_m.y += seconds * body.velocity_m_s.y;
        if (tick % 30 == 0) printf("%.1f s: %+.3f m\n", tick * seconds, body.position_m.y);
    }
    ds_ship_free(ship); ds_hull_free(hull); ds_water_free(water); ds_sea_free(sea);
    return 0;
}
