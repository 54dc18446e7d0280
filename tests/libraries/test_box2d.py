"""Box2D through examples/box2d, against the shoelace formula and the law of falling."""

import math

import numpy as np
import pytest

pytestmark = pytest.mark.slow

POINTS = [(0, 0), (3, 0), (4, 2), (2, 5), (-1, 2)]


@pytest.fixture(scope="module")
def b2(bind_example):
    return bind_example("box2d")


@pytest.mark.parametrize("form", ["list", "array"])
def test_a_polygon_has_the_area_of_its_points(b2, form):
    points = [b2.b2Vec2(*each) for each in POINTS] if form == "list" else np.float32(POINTS)
    shape, mass = b2.b2PolygonShape(), b2.b2MassData()
    shape.Set(points, len(points))
    shape.ComputeMass(mass, 1)
    x, y = np.transpose(POINTS)
    assert mass.mass == pytest.approx((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)
    with pytest.raises(ValueError, match="'count' is 6"):
        shape.Set(points, 6)


def add_box(b2, world, kind, x, y, half_width):
    definition, shape = b2.b2BodyDef(), b2.b2PolygonShape()
    definition.type = kind
    definition.position.Set(x, y)
    shape.SetAsBox(half_width, 0.5)
    body = world.CreateBody(definition)
    body.CreateFixture(shape, 1)
    return body


def test_a_listener_recognises_the_bodies_that_land(b2):
    landed = {}

    class Listener(b2.b2ContactListener):
        def BeginContact(self, contact):
            bodies = contact.GetFixtureA().GetBody(), contact.GetFixtureB().GetBody()
            assert ground in bodies
            landed.update({heights[each]: step / 100 for each in bodies if each != ground})

    world = b2.b2World(b2.b2Vec2(0, -10))
    world.SetContactListener(Listener())
    ground = add_box(b2, world, b2.b2_staticBody, 0, -0.5, 50)
    heights = {add_box(b2, world, b2.b2_dynamicBody, 2 * h, h + 0.5, 0.5): h for h in (1, 5, 12)}
    for step in range(200):  # noqa: B007 (the listener reads it)
        world.Step(0.01, 8, 3)
    assert landed == pytest.approx({h: math.sqrt(2 * h / 10) for h in (1, 5, 12)}, abs=0.025)
