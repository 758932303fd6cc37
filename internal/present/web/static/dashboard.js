// Starts the dashboard. The address holds the whole view, and the server draws it.
import "./brush.js";
import "./chosen.js";
import "./controls.js";
import "./log.js";
import "./reading.js";
import "./tags.js";
import "./zoom.js";
import { follow } from "./follow.js";
import { loadParts } from "./parts.js";

// MLflow's client prints links in the form of its own pages.
const linkedRun = /^#\/experiments\/\d+\/runs\/(\d+)/.exec(location.hash);
if (linkedRun) location.replace(`/run?id=${linkedRun[1]}`);

loadParts();
if (location.pathname !== "/sql") follow();
