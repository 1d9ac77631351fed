"""The records of version 1 of the formats: the tags of their fields, in order. This table never changes.

These fields are always written, because the hashes of that version cover them. Any other is left out at its default.
"""

FIELDS = {
    "Flying": "kind",
    "Placing": "kind count radius",
    "Forcing": "kind count radius strength held",
    "Walling": "kind count radius length",
    "Spawning": "kind count size",
    "Tuning": "kind name low high",
    "Verdict": "tick stars mark reason",
    "Contest": "goal tools thresholds fixed tally released used verdict",
    "Tally": "done points since through",
    "Grow": "species places seconds count",
    "Herd": "species places seconds count radius",
    "Fill": "species places seconds count radius",
    "Race": "species places seconds radius",
    "Lead": "species places seconds radius",
    "Survive": "species places seconds",
    "Recording": "rules start ticks moves",
    "Award": "points position",
    "ScoreAttack": "score catches lives combo best_combo combo_ends shield_ends wave_ends wave gate doomed awards",
    "Set": "name value",
    "AddBoids": "species positions headings",
    "Spawn": "species position count spread heading",
    "EraseBoids": "position radius",
    "Place": "thing",
    "Replace": "id thing",
    "Move": "id position",
    "Remove": "id",
    "AddRule": "name weights",
    "TakeControl": "id",
    "Steer": "direction boosting",
    "Dice": "seed drawn",
    "Emitter": (
        "position kind radius rate burst lifetime lifetime_spread direction tilt cone speed speed_spread mass "
        "mass_spread buoyancy drag swirl bounce friction effect shape glow size size_spread growth colour "
        "middle_colour end_colour hue_spread opacity middle_opacity end_opacity stars star_speed star_lifetime"
    ),
    "Lure": "position radius strength",
    "Scare": "position radius strength",
    "Vortex": "position radius strength",
    "Obstacle": "position radius",
    "Wall": "position radius half",
    "Particles": "live",
    "Population": (
        "id species flock position step direction speed intended_direction intended_speed slow_luck fast_luck energy "
        "winded caught_at bank"
    ),
    "Flock": "species position count spread heading aligned",
    "Scenario": "title species settings dimensions flocks things about hint",
    "Species": (
        "name hunts cohesion alignment separation chase evade agility acceleration min_speed max_speed speed_spread "
        "stamina wander sensing_range field_of_view view_limits personal_space count_self avoid forage drift follow "
        "level share colour shape"
    ),
    "Source": "id emitter came_from owed",
    "Pilot": "id direction boosting fuel",
    "State": (
        "size ground settings species dice boids particles things sources custom_weights pilot referee tick catches "
        "eaten starved_at next_boid next_flock next_thing"
    ),
    "Entry": "tick gesture command",
    "WorldSettings": "boids width height depth ground edges gravity wind catch_radius recovery",
    "Witness": "tick applied hash",
    "Contents": "release rules_version scenario rules entries applied end witness",
    "BestScore": "score wave catches seed day",
    "Trophies": "stars scores",
}
