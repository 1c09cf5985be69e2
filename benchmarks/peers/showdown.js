// Pokémon Showdown's simulator with its own random players. Usage: node showdown.js BATTLES
const { BattleStreams, RandomPlayerAI, Teams } = require("@pkmn/sim");
const { TeamGenerators } = require("@pkmn/randoms");

const FORMAT = "gen9randombattle";
const WARM_UP = 20;
let choices = 0;

class Counted extends RandomPlayerAI {
  choose(choice) {
    choices += 1;
    super.choose(choice);
  }
}

async function fight({ number, teams }) {
  const streams = BattleStreams.getPlayerStreams(new BattleStreams.BattleStream());
  const orders = [`>start ${JSON.stringify({ formatid: FORMAT, seed: [number, 0, 0, 0] })}`];
  teams.forEach((team, seat) => {
    const name = `p${seat + 1}`;
    new Counted(streams[name], { seed: [number, seat, 1, 1] }).start();
    orders.push(`>player ${name} ${JSON.stringify({ name, team })}`);
  });
  streams.omniscient.write(orders.join("\n"));
  for await (const _ of streams.omniscient);
}

async function main(count) {
  Teams.setGeneratorFactory(TeamGenerators);
  const battles = Array.from({ length: WARM_UP + count }, (_, number) => ({
    number,
    teams: [0, 1].map((seat) => Teams.pack(Teams.generate(FORMAT, { seed: [number, seat, 2, 2] }))),
  }));
  for (const battle of battles.slice(0, WARM_UP)) await fight(battle);
  choices = 0;
  const before = process.cpuUsage();
  for (const battle of battles.slice(WARM_UP)) await fight(battle);
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify({ commands: choices, seconds: (user + system) / 1e6 }));
}

main(Number(process.argv[2]));
