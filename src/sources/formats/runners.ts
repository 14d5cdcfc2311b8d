import { JobRunner, shortJobs } from "../workers/jobRunner.js";

// Several sets of workers, so that a page downloads only the decoders that it uses.
export const imageJobs = new JobRunner(
    () => import("./generated/image.worker.js"),
    () => import("./image.jobs.js"),
    shortJobs,
);
export const exrJobs = new JobRunner(
    () => import("./generated/exr.worker.js"),
    () => import("./exr.jobs.js"),
);
export const photoJobs = new JobRunner(
    () => import("./generated/photo.worker.js"),
    () => import("./photo.jobs.js"),
    shortJobs,
);
export const tiffJobs = new JobRunner(
    () => import("./generated/tiff.worker.js"),
    () => import("./tiff.jobs.js"),
    shortJobs,
);
