// Throws balls at a pyramid of boxes, for as many steps as the argument says.
#include "../text.h"
#include "box2d/box2d.h"

static b2Body* add_body(b2World& world, const b2Shape& shape, b2BodyType type, b2Vec2 position) {
  b2BodyDef definition;
  definition.type = type;
  definition.position = position;
  b2Body* body = world.CreateBody(&definition);
  body->CreateFixture(&shape, 5);
  return body;
}

int main(int count, char** arguments) {
  require(count == 2, "give the number of steps");
  b2World world({0, -10});
  b2EdgeShape ground;
  ground.SetTwoSided({-200, 0}, {200, 0});
  add_body(world, ground, b2_staticBody, {0, 0});
  b2PolygonShape box;
  box.SetAsBox(0.5f, 0.5f);
  for (int row = 0; row < 20; row++) {
    for (int column = row; column < 20; column++)
      add_body(world, box, b2_dynamicBody, {1.125f * column - 0.5625f * row, 0.5f + 1.01f * row});
  }
  b2CircleShape ball;
  ball.m_radius = 0.6f;
  for (int step = atoi(arguments[1]); step > 0; step--) {
    if (step % 40 == 0) add_body(world, ball, b2_dynamicBody, {-20, 8})->SetLinearVelocity({40, 1});
    world.Step(1.0f / 60, 8, 3);
  }
  b2Vec2 sum(0, 0);
  for (const b2Body* body = world.GetBodyList(); body; body = body->GetNext()) sum += body->GetPosition();
  printf("%d contacts, sum %f %f\n", world.GetContactCount(), sum.x, sum.y);
}
