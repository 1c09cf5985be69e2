// The skirmish as a boardgame.io game. Usage: node boardgame.js [FOLDER for the flat-file store]
const { Server, FlatFile, Origins } = require("boardgame.io/server");
const { INVALID_MOVE } = require("boardgame.io/core");

const successes = (faces) => faces.filter((face) => face >= 4).length;

function attack({ G, ctx, random }, attackerId, targetId) {
  const attacker = G.units[attackerId];
  const target = G.units[targetId];
  if (!attacker || !target || attacker.health <= 0 || target.health <= 0) return INVALID_MOVE;
  if (attacker.owner !== ctx.currentPlayer || target.owner === attacker.owner) return INVALID_MOVE;
  if ((attacker.x - target.x) ** 2 + (attacker.y - target.y) ** 2 > 144) return INVALID_MOVE;
  const hits = random.D6(attacker.damage);
  const blocks = random.D6(target.armor);
  target.health = Math.max(0, target.health - Math.max(0, successes(hits) - successes(blocks)));
  G.last = { hits, blocks };
}

const skirmish = {
  name: "skirmish",
  disableUndo: true,
  // Health to outlast any run, so that this contender never pays for a new match.
  setup: () => ({
    units: Array.from({ length: 20 }, (_, n) => ({
      owner: n < 10 ? "0" : "1",
      x: 13 + (n % 10),
      y: n < 10 ? 8 : 15,
      damage: 3,
      armor: 5,
      health: 999,
    })),
  }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: { attack: { move: attack, client: false } },
};

const dir = process.argv[2];
const db = dir ? new FlatFile({ dir, logging: false }) : undefined;
Server({ games: [skirmish], origins: [Origins.LOCALHOST], db })
  .run({ port: { port: 0, host: "127.0.0.1" } })
  .then(({ appServer }) => console.log(`listening on ws://127.0.0.1:${appServer.address().port}`));
