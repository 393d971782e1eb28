//! Bayesian linear regression over features that are either present or not, updated one observation at a time.

/// The variance of an observation around the sum of its features' weights.
const NOISE: f64 = 1.0;

pub struct Fit {
    weights: Vec<f64>,
    /// Row by row.
    covariance: Vec<f64>,
    /// The sum of each observation's squared surprise over its variance, and their count. All variances scale by the mean.
    surprises: (f64, f64),
}

impl Fit {
    /// Each weight starts at zero, with the variance given for it.
    pub fn new(variances: &[f64]) -> Fit {
        let mut covariance = vec![0.0; variances.len().pow(2)];
        covariance
            .iter_mut()
            .step_by(variances.len() + 1)
            .zip(variances)
            .for_each(|(own, given)| *own = *given);
        Fit { weights: vec![0.0; variances.len()], covariance, surprises: (1.0, 1.0) }
    }

    fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.covariance.chunks(self.weights.len())
    }

    pub fn mean(&self, features: &[usize]) -> f64 {
        features.iter().map(|feature| self.weights[*feature]).sum()
    }

    /// Of the next observation with these features.
    pub fn variance(&self, features: &[usize]) -> f64 {
        self.unscaled_variance(features) * self.surprises.0 / self.surprises.1
    }

    fn unscaled_variance(&self, features: &[usize]) -> f64 {
        let row = |feature: &usize| sum(&self.covariance[feature * self.weights.len()..], features);
        NOISE + features.iter().map(row).sum::<f64>()
    }

    pub fn observe(&mut self, features: &[usize], value: f64) {
        let (surprise, variance) = (value - self.mean(features), self.unscaled_variance(features));
        self.surprises = (self.surprises.0 + surprise * surprise / variance, self.surprises.1 + 1.0);
        let shares: Vec<f64> = self.rows().map(|row| sum(row, features)).collect();
        let rows = self.covariance.chunks_mut(shares.len());
        for ((weight, row), share) in self.weights.iter_mut().zip(rows).zip(&shares) {
            *weight += share / variance * surprise;
            row.iter_mut().zip(&shares).for_each(|(cell, other)| *cell -= share * other / variance);
        }
    }
}

fn sum(row: &[f64], features: &[usize]) -> f64 {
    features.iter().map(|feature| row[*feature]).sum()
}

#[cfg(test)]
mod tests {
    use super::Fit;

    #[test]
    fn it_predicts_a_combination_that_it_has_not_seen() {
        let mut fit = Fit::new(&[100.0; 4]);
        for _ in 0..50 {
            fit.observe(&[0], 1.0);
            fit.observe(&[0, 1], 3.0);
            fit.observe(&[0, 2], -4.0);
        }
        assert!((fit.mean(&[0, 1, 2]) + 2.0).abs() < 0.01);
        assert!(fit.variance(&[0, 1, 2]) < 0.02 && fit.variance(&[3]) > 90.0 * fit.variance(&[0, 1, 2]));
    }
}
