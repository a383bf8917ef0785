export const projectHref = (project: string): string => `/projects/${encodeURIComponent(project)}`;
