// The seats, in the order of play.
export const SEATS = ["landlord", "down", "up"];

export const sideOf = (seat) => (seat === "landlord" ? "landlord" : "peasants");
