import { JobRunner, shortJobs } from "../../workers/jobRunner.js";

export const tileJobs = /* @__PURE__ */ new JobRunner(
    () => import(/* webpackChunkName: "vector-tiles-worker" */ "./generated/vectorTiles.worker.js"),
    () => import(/* webpackChunkName: "vector-tiles-jobs" */ "./vectorTiles.jobs.js"),
    shortJobs,
);
