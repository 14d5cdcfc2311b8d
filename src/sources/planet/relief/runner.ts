import { JobRunner, shortJobs } from "../../workers/jobRunner.js";

export const reliefJobs = /* @__PURE__ */ new JobRunner(
    () => import("./generated/relief.worker.js"),
    () => import("./relief.jobs.js"),
    shortJobs,
);
