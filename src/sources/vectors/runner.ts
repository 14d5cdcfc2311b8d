import { JobRunner, shortJobs } from "../workers/jobRunner.js";

export const vectorJobs = /* @__PURE__ */ new JobRunner(
    () => import(/* webpackChunkName: "vectors-worker" */ "./generated/vectors.worker.js"),
    () => import(/* webpackChunkName: "vectors-jobs" */ "./vectors.jobs.js"),
    shortJobs,
);
